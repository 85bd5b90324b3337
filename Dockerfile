# The site and the worker. The sandbox has an image of its own: sandbox/Dockerfile.
# This base has git, which fetches the tasks that are built from repositories.
ARG NODE_IMAGE=node:22-bookworm

FROM ${NODE_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json ./
COPY scripts/ensure.js scripts/
RUN node --eval 'import("./scripts/ensure.js").then((steps) => steps.ensureInstalled())'
COPY . .
RUN npm run build \
  && npm prune --omit=dev --omit=peer --ignore-scripts --no-audit --no-fund \
  && rm -rf .next/cache

FROM ${NODE_IMAGE}
ENV NODE_ENV=production VLOC_HOME=/var/lib/vloc
COPY --from=build /app /app
RUN ln -s /app/bin/vloc.js /usr/local/bin/vloc && install -d -o node -g node /var/lib/vloc
USER node
WORKDIR /var/lib/vloc
EXPOSE 3000
ENTRYPOINT ["vloc"]
CMD ["serve", "--host", "0.0.0.0", "--no-worker"]
