# From the project's root: docker build -f deploy/Dockerfile -t hookjet:0.2.0 .
ARG NODE_VERSION=24

FROM node:${NODE_VERSION}-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build

FROM node:${NODE_VERSION}-slim AS dependencies
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --omit=dev

FROM node:${NODE_VERSION}-slim
ENV NODE_ENV=production
WORKDIR /app
COPY --from=dependencies /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json LICENSE ./
COPY proto proto
RUN chmod +x dist/apps/cli/src/main.js && ln -s /app/dist/apps/cli/src/main.js /usr/local/bin/hookjet
# By number, so that Kubernetes can tell that it is not root.
USER 1000:1000
ENV HOOKJET_HOST=0.0.0.0
EXPOSE 8470 8471 8472
ENTRYPOINT ["node", "dist/apps/cli/src/main.js"]
CMD ["--help"]
