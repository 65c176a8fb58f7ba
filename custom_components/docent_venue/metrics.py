"""The venue's Prometheus metrics. No label names a visitor or a visit."""

from prometheus_client import Counter, Gauge, Histogram

from custom_components.docent.metrics import REGISTRY

VISITS = Gauge("docent_visits_active", "Visits under way", registry=REGISTRY)
ENDINGS = Counter(
    "docent_visits_ended", "Visits that ended", ["reason"], registry=REGISTRY
)
DECISIONS = Counter(
    "docent_decisions",
    "Decisions, by cause and by who made them: model, fallback or nobody (dropped)",
    ["cause", "outcome"],
    registry=REGISTRY,
)
FALLBACKS = Counter(
    "docent_fallbacks", "Decisions left to the rules", ["reason"], registry=REGISTRY
)
LOOK_AHEADS = Counter(
    "docent_look_aheads",
    "Decisions asked before a zone entry",
    ["outcome"],
    registry=REGISTRY,
)
OPTIONS_DELAY = Histogram(
    "docent_options_delay_seconds",
    "From a decision's cause to its options",
    ["cause"],
    buckets=(0.01, 0.05, 0.1, 0.25, 0.5, 1, 1.5, 2.5, 5, 10),
    registry=REGISTRY,
)
TOOL_CALLS = Counter(
    "llm_tool_call", "A model's calls of the venue's tools", ["tool"], registry=REGISTRY
)
TOOL_REFUSALS = Counter(
    "llm_tool_call_rejected",
    "Calls that were refused",
    ["tool", "reason"],
    registry=REGISTRY,
)
