# Build it from the commit that you deploy: a watcher with other arguments than the stack's applies nothing.
ARG PULUMI_VERSION=latest
FROM pulumi/pulumi-nodejs-22:${PULUMI_VERSION}

RUN install -d -o 1000 -g 1000 /project /home/watcher
USER 1000:1000
WORKDIR /project
ENV HOME=/home/watcher \
    NODE_COMPILE_CACHE=/home/watcher/compile-cache \
    PULUMI_NODEJS_TRANSPILE_ONLY=true

COPY --chown=1000:1000 package.json package-lock.json ./
RUN npm ci
COPY --chown=1000:1000 Pulumi*.yaml tsconfig.json *.ts ./

# Started with no shell and no npx in between, so that SIGTERM reaches it.
ENTRYPOINT ["node_modules/.bin/kube-route53", "watch"]
