ARG BASE_IMAGE=ubuntu:24.04
FROM ${BASE_IMAGE}

USER root
# Only what the base lacks is installed, so a complete base builds without a network.
RUN set -e; missing=""; \
    for pair in rg:ripgrep tree:tree find:findutils gawk:gawk sed:sed grep:grep file:file diff:diffutils; do \
      command -v "${pair%:*}" >/dev/null || missing="$missing ${pair#*:}"; \
    done; \
    if [ -n "$missing" ]; then \
      apt-get update; \
      apt-get install -y --no-install-recommends $missing; \
      rm -rf /var/lib/apt/lists/*; \
    fi

USER 65534:65534
WORKDIR /workspace/repo
