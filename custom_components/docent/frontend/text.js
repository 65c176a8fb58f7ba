// The cards' words, as [English, Korean]. Each member adds its own with `addText`.

const TEXT = {};
const MISSING = "–";

export const addText = (table) => Object.assign(TEXT, table);
export const hasText = (key) => key in TEXT;

/** Return a key's words, with each `{name}` filled in. */
export function translate(hass, key, values = {}) {
  const words = TEXT[key]?.[hass.language === "ko" ? 1 : 0] ?? key;
  return words.replace(/{(\w+)}/g, (_, name) => values[name] ?? MISSING);
}

/** Return a Unix time as a time of day, in the user's own format. */
export function clock(hass, t, seconds = true) {
  const { language, time_format: format, time_zone: zone } = hass.locale;
  const options = {
    timeStyle: seconds ? "medium" : "short",
    hourCycle: { 12: "h12", 24: "h23" }[format],
    timeZone: zone === "server" ? hass.config.time_zone : undefined,
  };
  const key = JSON.stringify([language, options]);
  FORMATS[key] ??= new Intl.DateTimeFormat(language, options);
  return FORMATS[key].format(t * 1000);
}

const FORMATS = {};

addText({
  cancel: ["Cancel", "취소"],
  close: ["Close", "닫기"],
  empty: ["Add a Docent integration in Settings.", "설정에서 Docent 통합구성요소를 추가하세요."],
  stale: ["No live data for {seconds} s", "{seconds}초째 실시간 데이터 없음"],
  unreachable: ["Home Assistant cannot be reached.", "Home Assistant에 연결할 수 없습니다."],

  "view.live": ["Live", "실시간"],
  "view.day": ["Day", "개장·폐장"],
  "view.infrastructure": ["Infrastructure", "인프라"],
  "view.site": ["Site", "현장 편집"],
  miniature: ["Miniature", "미니어처"],

  open: ["Open", "운영 중"],
  closed: ["Closed", "폐장"],
  allWell: ["All checks pass", "모든 점검 정상"],
  toLookAt: ["{count} to look at", "확인할 항목 {count}개"],
  "role.viewer": ["View only", "보기 전용"],
  acknowledge: ["Acknowledge", "확인"],
  acknowledged: ["Acknowledged", "확인함"],
  enableSound: ["Turn sound on", "소리 켜기"],
  soundOn: ["Sound is on. Tap to test it.", "소리가 켜져 있습니다. 누르면 시험합니다."],

  openDay: ["Open the day", "개장하기"],
  openAnyway: ["Open anyway", "그래도 개장"],
  notReady: ["Not everything is ready", "준비되지 않은 항목이 있습니다"],
  closeDay: ["Close the day", "폐장하기"],
  closeAsk: [
    "Every visit ends, and the robots go to their docks.",
    "모든 관람이 끝나고 로봇은 도크로 돌아갑니다.",
  ],
  checkNow: ["Check now", "지금 점검"],
  since: ["since {time}", "{time}부터"],
  "topic.setup": ["Set-up", "설정"],
  "topic.cameras": ["Cameras", "카메라"],
  "topic.calibration": ["Calibration", "보정"],
  "topic.robots": ["Robots", "로봇"],
  "topic.batteries": ["Batteries", "배터리"],
  "topic.tablets": ["Tablets", "태블릿"],
  "topic.model": ["Model", "모델"],
  "topic.docking": ["Docked", "도킹"],

  floor: ["Floor plan", "평면도"],
  noPlan: ["The site has no floor plan yet.", "아직 평면도가 없습니다."],
  visitor: ["Visitor", "관람객"],
  bystander: ["Bystander", "일반인"],
  down: ["May have fallen", "쓰러졌을 수 있음"],
  robot: ["Robot", "로봇"],
  unseen: ["No camera", "카메라 사각"],
  tapHint: ["Tap the floor or a person", "바닥이나 사람을 누르세요"],
  nothingToDo: ["Nothing to do here", "여기서 할 수 있는 일이 없습니다"],

  events: ["Events", "이벤트"],
  noEvents: ["Nothing has happened yet.", "아직 아무 일도 없었습니다."],
  "filter.all": ["All", "전체"],
  "filter.robots": ["Robots", "로봇"],
  "filter.visits": ["Visits", "관람"],
  "filter.problems": ["Problems", "문제"],
  "tail.alert": ["Alert: {title}", "알림: {title}"],
  "tail.opened": ["The day was opened", "개장했습니다"],
  "tail.closed": ["The day was closed", "폐장했습니다"],
});
