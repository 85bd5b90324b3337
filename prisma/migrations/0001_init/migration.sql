-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateEnum
CREATE TYPE "RunStatus" AS ENUM ('held', 'running', 'paused', 'complete', 'incomplete', 'cancelled');

-- CreateEnum
CREATE TYPE "EpisodeStatus" AS ENUM ('pending', 'queued', 'running', 'scored', 'error');

-- CreateEnum
CREATE TYPE "Phase" AS ENUM ('a', 'b');

-- CreateEnum
CREATE TYPE "Decision" AS ENUM ('waiting', 'approved', 'rejected');

-- CreateTable
CREATE TABLE "Analysis" (
    "tableKey" TEXT NOT NULL,
    "suiteId" TEXT NOT NULL,
    "inputs" TEXT NOT NULL,
    "report" JSONB NOT NULL,
    "computedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Analysis_pkey" PRIMARY KEY ("tableKey")
);

-- CreateTable
CREATE TABLE "SnapshotMeasures" (
    "snapshotId" TEXT NOT NULL,
    "measures" JSONB NOT NULL,

    CONSTRAINT "SnapshotMeasures_pkey" PRIMARY KEY ("snapshotId")
);

-- CreateTable
CREATE TABLE "ReviewJob" (
    "id" TEXT NOT NULL,
    "isPublished" BOOLEAN NOT NULL,
    "request" JSONB NOT NULL,
    "progress" JSONB,
    "report" JSONB,
    "error" TEXT,
    "retryAt" TIMESTAMPTZ(3),
    "runId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ReviewJob_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ReviewUploadPart" (
    "jobId" TEXT NOT NULL,
    "upload" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "content" BYTEA NOT NULL,

    CONSTRAINT "ReviewUploadPart_pkey" PRIMARY KEY ("jobId","upload","number")
);

-- CreateTable
CREATE TABLE "AcceptedEntry" (
    "key" TEXT NOT NULL,
    "entry" JSONB NOT NULL,
    "runId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "AcceptedEntry_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Model" (
    "id" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "type" TEXT,
    "size" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Model_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL,
    "modelId" TEXT NOT NULL,
    "suiteId" TEXT NOT NULL,
    "status" "RunStatus" NOT NULL,
    "statusReason" TEXT,
    "isPublic" BOOLEAN NOT NULL DEFAULT true,
    "revision" TEXT,
    "scaffold" TEXT,
    "agent" JSONB NOT NULL,
    "protocol" JSONB NOT NULL,
    "protocolHash" TEXT NOT NULL,
    "wording" TEXT,
    "tableKey" TEXT NOT NULL,
    "taskCount" INTEGER NOT NULL,
    "phases" TEXT[],
    "repeats" INTEGER NOT NULL,
    "concurrency" INTEGER NOT NULL,
    "execution" JSONB NOT NULL,
    "ownerId" TEXT,
    "sourceKey" TEXT,
    "verification" JSONB,
    "summary" JSONB,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Episode" (
    "id" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "taskId" TEXT NOT NULL,
    "phase" "Phase" NOT NULL,
    "part" TEXT NOT NULL DEFAULT '',
    "repeat" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "snapshotId" TEXT NOT NULL,
    "status" "EpisodeStatus" NOT NULL DEFAULT 'pending',
    "lease" TEXT,
    "leaseExpiresAt" TIMESTAMPTZ(3),
    "workerId" TEXT,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "resampled" BOOLEAN NOT NULL DEFAULT false,
    "systemPrompt" TEXT,
    "userPrompt" TEXT,
    "termination" TEXT,
    "error" TEXT,
    "answer" JSONB,
    "score" DOUBLE PRECISION,
    "metrics" JSONB,
    "submittedFiles" TEXT[],
    "failureClass" TEXT,
    "reach" TEXT,
    "facts" JSONB,
    "commands" TEXT NOT NULL DEFAULT '',
    "imported" JSONB,
    "turns" INTEGER NOT NULL DEFAULT 0,
    "toolCalls" INTEGER NOT NULL DEFAULT 0,
    "terminalCalls" INTEGER NOT NULL DEFAULT 0,
    "rejectedCommands" INTEGER NOT NULL DEFAULT 0,
    "timedOutCommands" INTEGER NOT NULL DEFAULT 0,
    "failedCommands" INTEGER NOT NULL DEFAULT 0,
    "retries" INTEGER NOT NULL DEFAULT 0,
    "promptTokens" INTEGER,
    "completionTokens" INTEGER,
    "symptoms" TEXT[],
    "buildMs" INTEGER,
    "agentMs" INTEGER,
    "startedAt" TIMESTAMPTZ(3),
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Episode_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Step" (
    "episodeId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "startedAt" TIMESTAMPTZ(3),
    "reply" JSONB NOT NULL,
    "results" JSONB NOT NULL,
    "nudge" TEXT,

    CONSTRAINT "Step_pkey" PRIMARY KEY ("episodeId","number")
);

-- CreateTable
CREATE TABLE "Worker" (
    "id" TEXT NOT NULL,
    "shared" BOOLEAN NOT NULL,
    "host" TEXT NOT NULL,
    "pid" INTEGER NOT NULL,
    "slots" INTEGER NOT NULL,
    "sandboxes" TEXT[],
    "freeDiskBytes" DOUBLE PRECISION NOT NULL,
    "queuePoolIds" TEXT[],
    "startedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "seenAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Worker_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Setting" (
    "key" TEXT NOT NULL,
    "value" JSONB NOT NULL,

    CONSTRAINT "Setting_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Submission" (
    "runId" TEXT NOT NULL,
    "tokenHash" TEXT NOT NULL,
    "modelName" TEXT NOT NULL,
    "ownModelId" TEXT,
    "contact" TEXT,
    "apiBase" TEXT,
    "sealedKey" TEXT,
    "needsKey" BOOLEAN NOT NULL,
    "byMaintainer" BOOLEAN NOT NULL,
    "decision" "Decision" NOT NULL DEFAULT 'waiting',
    "reason" TEXT,
    "locked" BOOLEAN NOT NULL DEFAULT false,
    "checks" JSONB,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "activeAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Submission_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "ConnectionTest" (
    "id" TEXT NOT NULL,
    "apiBase" TEXT,
    "sealedKey" TEXT,
    "byMaintainer" BOOLEAN NOT NULL,
    "config" JSONB NOT NULL,
    "checks" JSONB,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ConnectionTest_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AuditEvent" (
    "id" SERIAL NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "actor" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "runId" TEXT,
    "detail" TEXT,

    CONSTRAINT "AuditEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RateLimit" (
    "key" TEXT NOT NULL,
    "points" INTEGER NOT NULL,
    "expire" TIMESTAMPTZ(3),

    CONSTRAINT "RateLimit_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Suite" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "benchmark" TEXT NOT NULL,
    "isCurrent" BOOLEAN NOT NULL DEFAULT true,
    "isPublic" BOOLEAN NOT NULL DEFAULT true,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Suite_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Task" (
    "id" TEXT NOT NULL,
    "suiteId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "repository" TEXT NOT NULL,
    "ecosystem" TEXT NOT NULL,
    "language" TEXT,
    "severity" TEXT,
    "cwes" TEXT[],
    "cweDescriptions" TEXT[],
    "advisoryId" TEXT,
    "advisoryTitle" TEXT,
    "advisoryDescription" TEXT,
    "cves" TEXT[],
    "year" INTEGER,
    "publishedAt" TIMESTAMPTZ(3),
    "license" TEXT,
    "fixUrl" TEXT,
    "labelledFiles" TEXT[],
    "sizeKb" INTEGER,
    "vulnerableSnapshotId" TEXT NOT NULL,
    "patchedSnapshotId" TEXT,
    "details" JSONB NOT NULL DEFAULT '{}',

    CONSTRAINT "Task_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Snapshot" (
    "id" TEXT NOT NULL,
    "source" JSONB NOT NULL,
    "fileCount" INTEGER,
    "bytes" DOUBLE PRECISION,
    "fileIndex" JSONB,
    "indexedAt" TIMESTAMPTZ(3),
    "partCount" INTEGER,

    CONSTRAINT "Snapshot_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SnapshotFile" (
    "snapshotId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "content" BYTEA NOT NULL,

    CONSTRAINT "SnapshotFile_pkey" PRIMARY KEY ("snapshotId","path")
);

-- CreateTable
CREATE TABLE "ArchivePart" (
    "snapshotId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "content" BYTEA NOT NULL,

    CONSTRAINT "ArchivePart_pkey" PRIMARY KEY ("snapshotId","number")
);

-- CreateTable
CREATE TABLE "Patch" (
    "id" TEXT NOT NULL,
    "content" JSONB NOT NULL,

    CONSTRAINT "Patch_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SuiteAudit" (
    "suiteId" TEXT NOT NULL,
    "findings" JSONB NOT NULL,

    CONSTRAINT "SuiteAudit_pkey" PRIMARY KEY ("suiteId")
);

-- CreateTable
CREATE TABLE "TaskAudit" (
    "taskId" TEXT NOT NULL,
    "findings" JSONB NOT NULL,
    "bestF1" DOUBLE PRECISION,

    CONSTRAINT "TaskAudit_pkey" PRIMARY KEY ("taskId")
);

-- CreateIndex
CREATE UNIQUE INDEX "Model_label_key" ON "Model"("label");

-- CreateIndex
CREATE UNIQUE INDEX "Model_slug_key" ON "Model"("slug");

-- CreateIndex
CREATE UNIQUE INDEX "Run_sourceKey_key" ON "Run"("sourceKey");

-- CreateIndex
CREATE INDEX "Run_suiteId_tableKey_idx" ON "Run"("suiteId", "tableKey");

-- CreateIndex
CREATE INDEX "Run_modelId_idx" ON "Run"("modelId");

-- CreateIndex
CREATE INDEX "Run_status_idx" ON "Run"("status");

-- CreateIndex
CREATE INDEX "Episode_runId_status_position_idx" ON "Episode"("runId", "status", "position");

-- CreateIndex
CREATE INDEX "Episode_taskId_idx" ON "Episode"("taskId");

-- CreateIndex
CREATE UNIQUE INDEX "Episode_runId_taskId_phase_part_repeat_key" ON "Episode"("runId", "taskId", "phase", "part", "repeat");

-- CreateIndex
CREATE UNIQUE INDEX "Submission_tokenHash_key" ON "Submission"("tokenHash");

-- CreateIndex
CREATE INDEX "Submission_decision_idx" ON "Submission"("decision");

-- CreateIndex
CREATE INDEX "AuditEvent_runId_idx" ON "AuditEvent"("runId");

-- CreateIndex
CREATE UNIQUE INDEX "Suite_name_version_key" ON "Suite"("name", "version");

-- CreateIndex
CREATE UNIQUE INDEX "Task_suiteId_key_key" ON "Task"("suiteId", "key");

-- AddForeignKey
ALTER TABLE "Analysis" ADD CONSTRAINT "Analysis_suiteId_fkey" FOREIGN KEY ("suiteId") REFERENCES "Suite"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SnapshotMeasures" ADD CONSTRAINT "SnapshotMeasures_snapshotId_fkey" FOREIGN KEY ("snapshotId") REFERENCES "Snapshot"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ReviewUploadPart" ADD CONSTRAINT "ReviewUploadPart_jobId_fkey" FOREIGN KEY ("jobId") REFERENCES "ReviewJob"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_modelId_fkey" FOREIGN KEY ("modelId") REFERENCES "Model"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_suiteId_fkey" FOREIGN KEY ("suiteId") REFERENCES "Suite"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Episode" ADD CONSTRAINT "Episode_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Episode" ADD CONSTRAINT "Episode_taskId_fkey" FOREIGN KEY ("taskId") REFERENCES "Task"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Step" ADD CONSTRAINT "Step_episodeId_fkey" FOREIGN KEY ("episodeId") REFERENCES "Episode"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Submission" ADD CONSTRAINT "Submission_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Task" ADD CONSTRAINT "Task_suiteId_fkey" FOREIGN KEY ("suiteId") REFERENCES "Suite"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Task" ADD CONSTRAINT "Task_vulnerableSnapshotId_fkey" FOREIGN KEY ("vulnerableSnapshotId") REFERENCES "Snapshot"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Task" ADD CONSTRAINT "Task_patchedSnapshotId_fkey" FOREIGN KEY ("patchedSnapshotId") REFERENCES "Snapshot"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SnapshotFile" ADD CONSTRAINT "SnapshotFile_snapshotId_fkey" FOREIGN KEY ("snapshotId") REFERENCES "Snapshot"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ArchivePart" ADD CONSTRAINT "ArchivePart_snapshotId_fkey" FOREIGN KEY ("snapshotId") REFERENCES "Snapshot"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SuiteAudit" ADD CONSTRAINT "SuiteAudit_suiteId_fkey" FOREIGN KEY ("suiteId") REFERENCES "Suite"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TaskAudit" ADD CONSTRAINT "TaskAudit_taskId_fkey" FOREIGN KEY ("taskId") REFERENCES "Task"("id") ON DELETE CASCADE ON UPDATE CASCADE;
