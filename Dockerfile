FROM python:3.11-slim-bookworm AS build
ENV UV_PROJECT_ENVIRONMENT=/opt/tipster UV_PYTHON_DOWNLOADS=never UV_NO_CACHE=1
WORKDIR /src
# The dependencies come first, so that a change of the code does not fetch them again.
COPY pyproject.toml uv.lock ./
RUN pip install --no-cache-dir uv==0.14.0 && uv sync --locked --no-dev --no-install-project
COPY . .
RUN uv sync --locked --no-dev --no-editable

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home tipster && install -d -o tipster -g tipster -m 700 /data
COPY --from=build /opt/tipster /opt/tipster
# The installed code is not this user's to write to, so numba keeps what it compiles elsewhere.
ENV PATH=/opt/tipster/bin:$PATH TIPSTER_HOME=/data NUMBA_CACHE_DIR=/home/tipster/numba PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=1m --timeout=30s --start-period=2m CMD ["tipster", "health"]
ENTRYPOINT ["tipster"]
CMD ["run"]
