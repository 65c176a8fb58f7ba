# The `docent` command, for the installer and the vision companion.
FROM python:3.14-slim

RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir --constraint /source/requirements/packages.lock "/source[vision]"

USER nobody
ENTRYPOINT ["docent"]
