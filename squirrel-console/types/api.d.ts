/** The HTTP API's replies, as far as the console reads them. */
declare namespace Api {
  type MessageState = 'routed' | 'scheduled' | 'unrouted' | 'cancelled';
  type DeliveryState = 'pending' | 'delivered' | 'dead' | 'discarded' | 'handed-off';
  type DeadReason = 'exhausted' | 'rejected' | 'expired' | 'overflow';

  interface Page<T> {
    items: T[];
    next: string | null;
    searchedTo?: string;
  }

  interface Resource {
    name: string;
    version: string;
    graceUntil?: string;
  }

  interface Problem {
    code: string;
    detail: string;
    violation?: { field: string | null; rule: string | null; values: Record<string, string> };
  }

  interface App extends Resource {
    ratePerSecond?: number | null;
    maxPending?: number | null;
    maxSubscriptions?: number | null;
    kafkaTopics: string[];
    retention?: string | null;
  }

  interface Permissions {
    role: 'owner' | 'client' | 'viewer';
    bodies?: boolean | null;
    publish: string[];
    subscribe: string[];
    tenants?: string[] | null;
    ratePerSecond?: number | null;
    privateTargets: boolean;
    keepFor?: string | null;
    filter?: { when?: string | null } | null;
    transform?: string | null;
  }

  interface Key extends Resource, Permissions {
    createdAt: string;
    token?: string | null;
  }

  interface Identity {
    app: string;
    key: string;
    admin: boolean;
    permissions: Permissions;
    mq: string;
  }

  type AuditKind = 'app' | 'key' | 'subscription' | 'source' | 'message';

  interface AuditChange {
    from: unknown;
    to: unknown;
  }

  interface AuditEntry {
    at: string;
    actor: string;
    action: string;
    kind: AuditKind;
    name: string;
    changes: Record<string, AuditChange>;
  }

  interface History {
    step: string;
    items: ({ at: string } & Record<'published' | 'delivered' | 'failed' | 'dead' | 'pending', number>)[];
  }

  interface Overview {
    at: string;
    published?: number | null;
    scheduled?: number | null;
    pending: number;
    dead: number;
    delivered: number;
    failed: number;
  }

  interface SourceBase extends Resource {
    topic?: string | null;
    tenant?: string | null;
    headers: Record<string, string>;
  }

  interface AmqpSource extends SourceBase {
    type: 'amqp';
    exchange: string;
    keys: string[];
  }

  interface Refusal {
    at: string;
    status: number;
    code: string;
    detail: string;
  }

  interface KafkaSource extends SourceBase {
    type: 'kafka';
    topics: string[];
    from: 'now' | 'earliest';
    lastRefusal?: Refusal;
  }

  interface Verification {
    scheme: 'path' | 'standard-webhooks' | 'github' | 'stripe' | 'hmac';
    secret?: string;
    header?: string;
    algorithm?: string;
    encoding?: string;
    prefix?: string;
  }

  interface WebhookSource extends SourceBase {
    type: 'webhook';
    verify: Verification;
    topicFrom?: string | null;
    idempotencyKeyFrom?: string | null;
    reply: { status: number; contentType: string; body: string };
    ratePerSecond: number;
    path?: string;
    lastRefusal?: Refusal;
  }

  interface ScheduleSource extends SourceBase {
    type: 'schedule';
    cron: string;
    zone: string;
    data?: unknown;
    body?: string;
    missed: 'one' | 'all' | 'none';
    paused: boolean;
    next: string[];
  }

  type Source = AmqpSource | KafkaSource | ScheduleSource | WebhookSource;

  interface HttpTarget {
    type: 'http';
    url: string;
    headers?: Record<string, string>;
    timeout?: string;
    format?: string;
    batch?: { max: number; wait: string } | null;
    successWhen?: { pointer: string; oneOf: unknown[] } | null;
    auth?: TargetAuth;
    tls?: { ca: string | null; cert: string | null; key: string | null };
  }

  interface OAuth2 {
    type: 'oauth2';
    tokenUrl: string;
    clientId: string;
    clientSecret: string;
    scope: string | null;
  }

  interface BasicAuth {
    type: 'basic';
    username: string;
    password: string;
  }

  type TargetAuth = OAuth2 | BasicAuth;

  interface AmqpTarget {
    type: 'amqp';
    queue?: string | null;
    exchange?: string | null;
    receipts: boolean;
  }

  type Target = HttpTarget | AmqpTarget | { type: 'kafka'; topic: string } | { type: 'pull' };

  interface Stats {
    pending: number;
    dead: number;
    delivered: number;
    routed: number;
    failed: number;
    oldestPendingAt?: string | null;
  }

  interface Subscription extends Resource {
    topics: string[];
    target: Target;
    retry: { maxAttempts: number; initialDelay: string; multiplier: number; maxDelay: string };
    concurrency: number;
    ratePerSecond?: number | null;
    filter?: { tenant?: string | null; headers?: Record<string, string>; when?: string | null } | null;
    transform?: string | null;
    ttl?: string | null;
    maxBacklog?: number | null;
    deadLetterTopic?: string | null;
    onDead: 'block' | 'skip';
    expiresAfterIdle?: string | null;
    alertAfter?: string;
    passive?: boolean;
    owner?: string | null;
    description?: string | null;
    paused: boolean;
    secret?: string | null;
    pauseReason?: 'key-deleted' | 'gone';
    nextRetryAt?: string;
    health: 'ok' | 'backing-off' | 'bound-twice';
    rejections?: 'returned' | 'not-returned' | 'unknown';
    lastError?: string | null;
    stats: Stats;
  }

  interface DeliverySummary {
    messageId: string;
    topic: string;
    state: DeliveryState;
    deadReason?: DeadReason | null;
    attemptCount: number;
    lastResponse?: string;
    lastError?: string | null;
    nextAttemptAt?: string | null;
  }

  interface DeadGroup {
    deadReason: DeadReason;
    error: string;
    response: string | null;
    count: number;
  }

  interface Selection {
    ids?: string[];
    all?: boolean;
    from?: string;
    to?: string;
    topic?: string;
    error?: string;
    response?: string;
    asOf?: string;
    atMost?: number;
    state?: 'dead' | 'pending';
    again?: boolean;
    dryRun?: boolean;
  }

  interface Attempt {
    at: string;
    durationMs: number;
    outcome: 'success' | 'failure';
    skipped?: boolean;
    status?: number | null;
    error?: string | null;
    response?: string | null;
  }

  interface Delivery {
    subscription: string;
    state: DeliveryState;
    deadReason?: DeadReason | null;
    discardReason?: 'keepFor' | 'filter' | 'erased' | null;
    nextAttemptAt?: string | null;
    blockedBy?: string;
    attempts: Attempt[];
  }

  interface Trace {
    id: string;
    topic: string;
    state: MessageState;
    publishedAt: string;
    publishedBy: string;
    deliverAt: string;
    contentType: string;
    size: number;
    tenant?: string | null;
    orderKey?: string | null;
    idempotencyKey?: string | null;
    headers: Record<string, string>;
    ttl?: string | null;
    cancelledBy?: string;
    deliveries: Delivery[];
    erased: boolean;
  }

  interface Published {
    id: string;
    duplicate: boolean;
  }
}
