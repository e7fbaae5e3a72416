CREATE FUNCTION public.refuse_older_node() RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $_$
BEGIN
  IF current_setting('application_name') ~ '^squirrel-[0-9a-f-]{36}$' THEN
    RAISE 'a newer Squirrel has upgraded the database to format version 2; replace this node with the newer version'
      USING ERRCODE = 'object_not_in_prerequisite_state';
  END IF;
  RETURN TRUE;
END $_$;
CREATE TABLE public.access_key (
    id bigint NOT NULL,
    app_id bigint NOT NULL,
    name text NOT NULL,
    settings text NOT NULL,
    version bigint NOT NULL,
    created_at bigint NOT NULL,
    token_hash text NOT NULL,
    old_token_hash text,
    old_token_until bigint NOT NULL,
    deleted boolean NOT NULL
);
CREATE TABLE public.alert (
    app_id bigint NOT NULL,
    subscription_id bigint NOT NULL,
    kind text NOT NULL,
    unsent bigint NOT NULL,
    last_error text,
    quoted_id bigint NOT NULL,
    raised_at bigint NOT NULL,
    quiet_until bigint NOT NULL,
    ongoing boolean NOT NULL
);
CREATE TABLE public.allowance (
    holder_id bigint NOT NULL,
    empty_at bigint NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE public.app_row (
    id bigint CONSTRAINT app_id_not_null NOT NULL,
    name text CONSTRAINT app_name_not_null NOT NULL,
    settings text CONSTRAINT app_settings_not_null NOT NULL,
    version bigint CONSTRAINT app_version_not_null NOT NULL,
    config_version bigint CONSTRAINT app_config_version_not_null NOT NULL,
    pruned_version bigint DEFAULT 0 CONSTRAINT app_pruned_version_not_null NOT NULL,
    last_id bigint CONSTRAINT app_last_id_not_null NOT NULL,
    id_lead bigint DEFAULT 0 CONSTRAINT app_id_lead_not_null NOT NULL,
    published bigint DEFAULT 0 CONSTRAINT app_published_not_null NOT NULL,
    scheduled bigint DEFAULT 0 CONSTRAINT app_scheduled_not_null NOT NULL,
    deleted boolean DEFAULT false CONSTRAINT app_deleted_not_null NOT NULL,
    fan_out_first bigint,
    fan_out_last bigint,
    fan_out_after bigint,
    retired_delivered bigint DEFAULT 0 CONSTRAINT app_retired_delivered_not_null NOT NULL,
    retired_failed bigint DEFAULT 0 CONSTRAINT app_retired_failed_not_null NOT NULL,
    retired_died bigint DEFAULT 0 CONSTRAINT app_retired_died_not_null NOT NULL
)
WITH (fillfactor='50');
CREATE VIEW public.app AS
 SELECT id,
    name,
    settings,
    version,
    config_version,
    pruned_version,
    last_id,
    id_lead,
    published,
    scheduled,
    deleted,
    fan_out_first,
    fan_out_last,
    fan_out_after,
    retired_delivered,
    retired_failed,
    retired_died
   FROM public.app_row
  WHERE ( SELECT public.refuse_older_node() AS refuse_older_node);
CREATE TABLE public.attempt (
    message_id bigint NOT NULL,
    subscription_id bigint NOT NULL,
    turn integer NOT NULL,
    started_at bigint NOT NULL,
    duration bigint NOT NULL,
    status integer,
    error text,
    response text,
    skipped boolean,
    batched boolean
)
WITH (autovacuum_vacuum_cost_limit='4000');
CREATE TABLE public.audit (
    app_id bigint NOT NULL,
    id bigint NOT NULL,
    by_client boolean NOT NULL,
    made_at bigint NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    size integer NOT NULL,
    changes text NOT NULL
);
CREATE TABLE public.console_session (
    token_hash text NOT NULL,
    person text NOT NULL,
    claim_values text NOT NULL,
    ends_at bigint NOT NULL
);
CREATE TABLE public.counter (
    subscription_id bigint NOT NULL,
    app_id bigint NOT NULL,
    pending bigint DEFAULT 0 NOT NULL,
    dead bigint DEFAULT 0 NOT NULL,
    delivered bigint DEFAULT 0 NOT NULL,
    routed bigint DEFAULT 0 NOT NULL,
    failed bigint DEFAULT 0 NOT NULL,
    backing_off boolean DEFAULT false NOT NULL,
    last_error text,
    pulled_at bigint DEFAULT 0 NOT NULL,
    touched_at bigint DEFAULT 0 NOT NULL,
    needs_follow_up boolean,
    died bigint DEFAULT 0 NOT NULL,
    unscreened bigint DEFAULT 0 NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE public.delivery_row (
    subscription_id bigint CONSTRAINT delivery_subscription_id_not_null NOT NULL,
    message_id bigint CONSTRAINT delivery_message_id_not_null NOT NULL,
    stage text CONSTRAINT delivery_stage_not_null NOT NULL,
    wait_until bigint CONSTRAINT delivery_wait_until_not_null NOT NULL,
    owed_since bigint CONSTRAINT delivery_owed_since_not_null NOT NULL,
    expires_at bigint,
    attempts integer CONSTRAINT delivery_attempts_not_null NOT NULL,
    turn integer CONSTRAINT delivery_turn_not_null NOT NULL,
    first_turn integer CONSTRAINT delivery_first_turn_not_null NOT NULL,
    started_at bigint CONSTRAINT delivery_started_at_not_null NOT NULL,
    order_key text COLLATE pg_catalog."C",
    place bigint CONSTRAINT delivery_place_not_null NOT NULL,
    weight integer CONSTRAINT delivery_weight_not_null NOT NULL,
    last_error text,
    due_at bigint,
    alarm_at bigint
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='10000', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
CREATE VIEW public.delivery AS
 SELECT ctid,
    subscription_id,
    message_id,
    stage,
    wait_until,
    owed_since,
    expires_at,
    attempts,
    turn,
    first_turn,
    started_at,
    order_key,
    place,
    weight,
    last_error,
    due_at,
    alarm_at
   FROM public.delivery_row
  WHERE ( SELECT public.refuse_older_node() AS refuse_older_node);
CREATE TABLE public.finished (
    message_id bigint NOT NULL,
    subscription_id bigint NOT NULL,
    state text NOT NULL,
    dead_reason text,
    finished_at bigint NOT NULL,
    attempts integer NOT NULL,
    turn integer NOT NULL,
    first_turn integer NOT NULL,
    success_at bigint,
    success_duration bigint,
    success_status integer,
    order_key text,
    weight integer NOT NULL,
    last_error text,
    pinned boolean NOT NULL,
    discard_reason text,
    success_skipped boolean
)
WITH (autovacuum_vacuum_cost_limit='4000');
CREATE TABLE public.history (
    series_id bigint NOT NULL,
    span integer NOT NULL,
    started_at bigint NOT NULL,
    published bigint NOT NULL,
    delivered bigint NOT NULL,
    failed bigint NOT NULL,
    died bigint NOT NULL,
    pending bigint NOT NULL,
    unscreened bigint NOT NULL
);
CREATE TABLE public.installation (
    id text NOT NULL,
    secret text NOT NULL,
    upgraded_at bigint
);
CREATE TABLE public.message (
    id bigint NOT NULL,
    app_id bigint NOT NULL,
    topic text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    origin text NOT NULL,
    published_at bigint NOT NULL,
    deliver_at bigint NOT NULL,
    publisher_id bigint NOT NULL,
    publisher text NOT NULL,
    from_client boolean NOT NULL,
    content_type text NOT NULL,
    size integer NOT NULL,
    tenant text COLLATE pg_catalog."C",
    order_key text COLLATE pg_catalog."C",
    idempotency_key text COLLATE pg_catalog."C",
    ttl bigint,
    headers bytea,
    traceparent text,
    moved_at bigint,
    body bytea NOT NULL,
    cancelled_by text,
    erased boolean,
    wire_form bytea
)
WITH (autovacuum_vacuum_cost_limit='4000', toast.autovacuum_vacuum_cost_limit='4000');
CREATE TABLE public.node_row (
    id bigint CONSTRAINT node_id_not_null NOT NULL,
    session text CONSTRAINT node_session_not_null NOT NULL,
    expires_at timestamp with time zone CONSTRAINT node_expires_at_not_null NOT NULL,
    leaving boolean DEFAULT false CONSTRAINT node_leaving_not_null NOT NULL
);
CREATE VIEW public.node AS
 SELECT id,
    session,
    expires_at,
    leaving
   FROM public.node_row
  WHERE ( SELECT public.refuse_older_node() AS refuse_older_node)
  WITH CASCADED CHECK OPTION;
ALTER TABLE public.node_row ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.node_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.order_key (
    subscription_id bigint NOT NULL,
    order_key text NOT NULL COLLATE pg_catalog."C",
    holder_id bigint NOT NULL,
    last_place bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='10000', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
CREATE TABLE public.ownership (
    subscription_id bigint NOT NULL,
    node_id bigint NOT NULL
);
CREATE TABLE public.replay (
    message_id bigint NOT NULL,
    subscription_id bigint NOT NULL,
    replayed_at bigint NOT NULL
);
CREATE TABLE public.schedule (
    app_id bigint NOT NULL,
    message_id bigint NOT NULL,
    due_at bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='10000', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
CREATE TABLE public.source (
    app_id bigint NOT NULL,
    name text NOT NULL,
    settings text NOT NULL,
    version text NOT NULL,
    secret_path text,
    last_refusal text,
    last_tick bigint,
    next_tick bigint
);
CREATE TABLE public.squirrel_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE public.subscription (
    id bigint NOT NULL,
    app_id bigint NOT NULL,
    name text NOT NULL,
    settings text NOT NULL,
    declared text,
    version bigint NOT NULL,
    owner_id bigint NOT NULL,
    target_set_by bigint NOT NULL,
    dead_letter_set_by bigint NOT NULL,
    paused boolean NOT NULL,
    secret text NOT NULL,
    old_secret text,
    old_secret_until bigint NOT NULL,
    deleted boolean NOT NULL,
    gone boolean DEFAULT false NOT NULL
);
INSERT INTO public.access_key VALUES (1588346014924804101, 1588346014924800001, 'partner', '{"role":"client","publish":["order.#"],"subscribe":["order.#"],"tenants":["acme"],"ratePerSecond":50,"privateTargets":false,"keepFor":"14d","filter":null,"transform":null}', 1588346014924804101, 1798761600000, '2e7cd16ae722d0af212ad8df24131597c99caa133721926389093e41842d9d3c', NULL, 0, false);
INSERT INTO public.access_key VALUES (1588346023313420302, 1588346023313416202, 'viewer', '{"role":"viewer","publish":[],"subscribe":[],"tenants":null,"ratePerSecond":null,"privateTargets":false,"keepFor":null,"filter":null,"transform":null,"bodies":true}', 1588346023313420302, 1798761600000, '9d6a2d206bc2b23143f878cde9cf54780500a1aec31d633a4b34bdecfda9f9de', NULL, 0, false);
INSERT INTO public.allowance VALUES (1588346014924800001, 1798761601006000);
INSERT INTO public.app_row VALUES (1, 'default', '{}', 1, 1588346023313417227, 0, 1588346023313419277, 2000, 0, 0, false, 0, 0, 0, 0, 0, 0);
INSERT INTO public.app_row VALUES (1588346023313416202, 'more', '{"ratePerSecond":null,"maxPending":null,"maxSubscriptions":null,"retention":"30d","kafkaTopics":["orders"]}', 1588346023313416202, 1588346023313428502, 0, 1588346023313434652, 2000, 4, 0, false, 0, 0, 0, 0, 0, 0);
INSERT INTO public.app_row VALUES (1588346014924800001, 'shop', '{"ratePerSecond":1000,"maxPending":1000,"maxSubscriptions":10,"retention":null,"kafkaTopics":[]}', 1588346014924800001, 1588346023313412101, 0, 1588346023313415176, 0, 16, 1, false, 0, 0, 0, 0, 0, 0);
INSERT INTO public.attempt VALUES (1588346014924814351, 1588346014924812301, 0, 1798761600000, 0, NULL, 'first try', NULL, false, false);
INSERT INTO public.attempt VALUES (1588346014924815376, 1588346014924812301, 0, 1798761600000, 0, NULL, 'no', NULL, false, false);
INSERT INTO public.attempt VALUES (1588346014924815376, 1588346014924812301, 1, 1798761600000, 0, NULL, 'no', NULL, false, false);
INSERT INTO public.attempt VALUES (1588346014924816401, 1588346014924812301, 0, 1798761600000, 0, NULL, 'never', NULL, false, false);
INSERT INTO public.attempt VALUES (1588346014924820501, 1588346014924812301, 0, 1798761600000, 0, NULL, 'later', NULL, false, false);
INSERT INTO public.audit VALUES (1588346014924800001, 1588346014924802051, false, 1798761600000, 'admin', 'create', 'app', 'shop', 422, '{"fields":{"ratePerSecond":{"from":null,"to":1000},"maxPending":{"from":null,"to":1000},"maxSubscriptions":{"from":null,"to":10},"kafkaTopics":{"from":null,"to":[]}}}');
INSERT INTO public.audit VALUES (0, 1588346014924803076, false, 1798761600000, 'admin', 'create', 'app', 'shop', 422, '{"fields":{"ratePerSecond":{"from":null,"to":1000},"maxPending":{"from":null,"to":1000},"maxSubscriptions":{"from":null,"to":10},"kafkaTopics":{"from":null,"to":[]}}}');
INSERT INTO public.audit VALUES (1588346014924800001, 1588346014924805126, false, 1798761600000, 'admin', 'create', 'key', 'partner', 540, '{"fields":{"role":{"from":null,"to":"client"},"publish":{"from":null,"to":["order.#"]},"subscribe":{"from":null,"to":["order.#"]},"tenants":{"from":null,"to":["acme"]},"ratePerSecond":{"from":null,"to":50},"privateTargets":{"from":null,"to":false},"keepFor":{"from":null,"to":"14d"}}}');
INSERT INTO public.audit VALUES (1588346014924800001, 1588346014924807176, false, 1798761600000, 'admin', 'create', 'subscription', 'hook', 806, '{"fields":{"topics":{"from":null,"to":["hook"]},"target.type":{"from":null,"to":"http"},"target.url":{"from":null,"to":"https://receiver.example/hook"},"target.timeout":{"from":null,"to":"30s"},"target.format":{"from":null,"to":"raw"},"retry.maxAttempts":{"from":null,"to":20},"retry.initialDelay":{"from":null,"to":"5s"},"retry.multiplier":{"from":null,"to":2},"retry.maxDelay":{"from":null,"to":"20m"},"concurrency":{"from":null,"to":32},"onDead":{"from":null,"to":"block"},"alertAfter":{"from":null,"to":"15m"},"owner":{"from":null,"to":"admin"}}}');
INSERT INTO public.audit VALUES (1588346014924800001, 1588346014924810251, false, 1798761600000, 'admin', 'pause', 'subscription', 'hook', 302, '{"fields":{"paused":{"from":false,"to":true}}}');
INSERT INTO public.audit VALUES (1588346014924800001, 1588346014924813326, false, 1798761600000, 'admin', 'create', 'subscription', 'work', 704, '{"fields":{"topics":{"from":null,"to":["order.*"]},"target.type":{"from":null,"to":"pull"},"retry.maxAttempts":{"from":null,"to":2},"retry.initialDelay":{"from":null,"to":"10m"},"retry.multiplier":{"from":null,"to":1},"retry.maxDelay":{"from":null,"to":"10m"},"concurrency":{"from":null,"to":32},"onDead":{"from":null,"to":"block"},"alertAfter":{"from":null,"to":"15m"},"owner":{"from":null,"to":"admin"},"description":{"from":null,"to":"订单"}}}');
INSERT INTO public.audit VALUES (1588346014924800001, 1588346014924819476, false, 1798761600000, 'admin', 'discard', 'subscription', 'work', 383, '{"fields":{"count":{"from":null,"to":1},"state":{"from":null,"to":"pending"},"ids":{"from":null,"to":["1588346014924818451"]}}}');
INSERT INTO public.audit VALUES (1588346014924800001, 1588346023313413126, false, 1798761602000, 'admin', 'create', 'subscription', 'tiny', 693, '{"fields":{"topics":{"from":null,"to":["tiny"]},"target.type":{"from":null,"to":"pull"},"retry.maxAttempts":{"from":null,"to":20},"retry.initialDelay":{"from":null,"to":"5s"},"retry.multiplier":{"from":null,"to":2},"retry.maxDelay":{"from":null,"to":"20m"},"concurrency":{"from":null,"to":32},"maxBacklog":{"from":null,"to":1},"onDead":{"from":null,"to":"block"},"alertAfter":{"from":null,"to":"15m"},"owner":{"from":null,"to":"admin"}}}');
INSERT INTO public.audit VALUES (1588346023313416202, 1588346023313418252, false, 1798761600000, 'admin', 'create', 'app', 'more', 349, '{"fields":{"retention":{"from":null,"to":"30d"},"kafkaTopics":{"from":null,"to":["orders"]}}}');
INSERT INTO public.audit VALUES (0, 1588346023313419277, false, 1798761600000, 'admin', 'create', 'app', 'more', 349, '{"fields":{"retention":{"from":null,"to":"30d"},"kafkaTopics":{"from":null,"to":["orders"]}}}');
INSERT INTO public.audit VALUES (1588346023313416202, 1588346023313421327, false, 1798761600000, 'admin', 'create', 'key', 'viewer', 444, '{"fields":{"role":{"from":null,"to":"viewer"},"publish":{"from":null,"to":[]},"subscribe":{"from":null,"to":[]},"privateTargets":{"from":null,"to":false},"bodies":{"from":null,"to":true}}}');
INSERT INTO public.audit VALUES (1588346023313416202, 1588346023313423377, false, 1798761600000, 'admin', 'create', 'subscription', 'batched', 1046, '{"fields":{"topics":{"from":null,"to":["unused"]},"target.type":{"from":null,"to":"http"},"target.url":{"from":null,"to":"https://receiver.example/batches"},"target.timeout":{"from":null,"to":"30s"},"target.format":{"from":null,"to":"raw"},"target.auth.type":{"from":null,"to":"basic"},"target.auth.username":{"from":null,"to":"shop"},"target.auth.password":{"from":null,"to":"********"},"target.batch.max":{"from":null,"to":50},"target.batch.wait":{"from":null,"to":"20ms"},"retry.maxAttempts":{"from":null,"to":20},"retry.initialDelay":{"from":null,"to":"5s"},"retry.multiplier":{"from":null,"to":2},"retry.maxDelay":{"from":null,"to":"20m"},"concurrency":{"from":null,"to":32},"onDead":{"from":null,"to":"block"},"alertAfter":{"from":null,"to":"15m"},"owner":{"from":null,"to":"admin"}}}');
INSERT INTO public.audit VALUES (1588346023313416202, 1588346023313425427, false, 1798761600000, 'admin', 'create', 'subscription', 'work', 667, '{"fields":{"topics":{"from":null,"to":["order","tick"]},"target.type":{"from":null,"to":"pull"},"retry.maxAttempts":{"from":null,"to":20},"retry.initialDelay":{"from":null,"to":"5s"},"retry.multiplier":{"from":null,"to":2},"retry.maxDelay":{"from":null,"to":"20m"},"concurrency":{"from":null,"to":32},"onDead":{"from":null,"to":"block"},"alertAfter":{"from":null,"to":"15m"},"owner":{"from":null,"to":"admin"}}}');
INSERT INTO public.audit VALUES (1588346023313416202, 1588346023313427477, false, 1798761600000, 'admin', 'create', 'source', 'clock', 436, '{"fields":{"type":{"from":null,"to":"schedule"},"cron":{"from":null,"to":"60"},"zone":{"from":null,"to":"UTC"},"topic":{"from":null,"to":"tick"},"missed":{"from":null,"to":"all"}}}');
INSERT INTO public.audit VALUES (1588346023313416202, 1588346023313429527, false, 1798761600000, 'admin', 'create', 'source', 'github', 606, '{"fields":{"type":{"from":null,"to":"webhook"},"topic":{"from":null,"to":"in"},"verify.scheme":{"from":null,"to":"github"},"verify.secret":{"from":null,"to":"********"},"reply.status":{"from":null,"to":200},"reply.contentType":{"from":null,"to":"text/plain; charset=utf-8"},"reply.body":{"from":null,"to":""},"ratePerSecond":{"from":null,"to":1000}}}');
INSERT INTO public.audit VALUES (1588346023313416202, 1588346023313432602, false, 1798761600000, 'admin', 'erase', 'message', '*', 332, '{"fields":{"count":{"from":null,"to":1},"tenant":{"from":null,"to":"gone"}}}');
INSERT INTO public.counter VALUES (1588346023313422352, 1588346023313416202, 0, 0, 0, 0, 0, false, NULL, 0, 0, NULL, 0, 0);
INSERT INTO public.counter VALUES (1588346014924806151, 1588346014924800001, 1, 0, 1, 2, 0, false, NULL, 0, 1798761600000, NULL, 0, 0);
INSERT INTO public.counter VALUES (1588346023313424402, 1588346023313416202, 2, 0, 1, 4, 0, false, NULL, 0, 1798761600000, NULL, 0, 0);
INSERT INTO public.counter VALUES (1588346014924812301, 1588346014924800001, 4, 3, 1, 9, 5, false, 'later', 0, 1798761602000, NULL, 3, 0);
INSERT INTO public.counter VALUES (1588346023313412101, 1588346014924800001, 1, 1, 0, 2, 0, false, NULL, 0, 1798761602000, NULL, 1, 0);
INSERT INTO public.delivery_row VALUES (1588346014924806151, 1588346014924811276, 'ready', 0, 1798761600000, NULL, 0, 0, 0, 0, NULL, 0, 139, NULL, 0, NULL);
INSERT INTO public.delivery_row VALUES (1588346014924812301, 1588346014924817426, 'blocked', 0, 1798761600000, NULL, 0, 0, 0, 0, 'k', 1, 7, NULL, NULL, NULL);
INSERT INTO public.delivery_row VALUES (1588346014924812301, 1588346014924820501, 'retry', 1798762200000, 1798761600000, NULL, 1, 1, 0, 1798761600000, NULL, 0, 8, 'later', 1798762200000, NULL);
INSERT INTO public.delivery_row VALUES (1588346014924812301, 1588346014924821526, 'leased', 1798765200000, 1798761600000, NULL, 0, 0, 0, 1798761600000, NULL, 0, 6, NULL, NULL, 1798765200000);
INSERT INTO public.delivery_row VALUES (1588346014924812301, 1588346023313408001, 'ready', 0, 1798761602000, NULL, 0, 0, 0, 0, NULL, 0, 5, NULL, 0, NULL);
INSERT INTO public.delivery_row VALUES (1588346023313412101, 1588346023313415176, 'ready', 0, 1798761602000, NULL, 0, 0, 0, 0, NULL, 0, 8, NULL, 0, NULL);
INSERT INTO public.delivery_row VALUES (1588346023313424402, 1588346023313433627, 'ready', 0, 1798761600000, NULL, 0, 0, 0, 0, NULL, 0, 595, NULL, 0, NULL);
INSERT INTO public.delivery_row VALUES (1588346023313424402, 1588346023313434652, 'ready', 0, 1798761600000, NULL, 0, 0, 0, 0, NULL, 0, 5982, NULL, 0, NULL);
INSERT INTO public.finished VALUES (1588346014924808201, 1588346014924806151, 'handed-off', NULL, 1798761600000, 1, 0, 0, 1798761600000, 0, NULL, NULL, 10, NULL, false, NULL, false);
INSERT INTO public.finished VALUES (1588346014924814351, 1588346014924812301, 'delivered', NULL, 1798761600000, 2, 1, 0, 1798761600000, 0, NULL, NULL, 9, 'first try', false, NULL, false);
INSERT INTO public.finished VALUES (1588346014924815376, 1588346014924812301, 'dead', 'exhausted', 1798761600000, 2, 2, 0, NULL, NULL, NULL, NULL, 9, 'no', true, NULL, false);
INSERT INTO public.finished VALUES (1588346014924816401, 1588346014924812301, 'dead', 'rejected', 1798761600000, 1, 1, 0, NULL, NULL, NULL, 'k', 8, 'never', true, NULL, false);
INSERT INTO public.finished VALUES (1588346014924818451, 1588346014924812301, 'discarded', NULL, 1798761600000, 0, 0, 0, NULL, NULL, NULL, NULL, 9, NULL, false, NULL, false);
INSERT INTO public.finished VALUES (1588346014924822551, 1588346014924812301, 'dead', 'expired', 1798761602000, 0, 0, 0, NULL, NULL, NULL, NULL, 7, NULL, true, NULL, false);
INSERT INTO public.finished VALUES (1588346023313414151, 1588346023313412101, 'dead', 'overflow', 1798761602000, 0, 0, 0, NULL, NULL, NULL, NULL, 8, NULL, true, NULL, false);
INSERT INTO public.finished VALUES (1588346023313430552, 1588346023313424402, 'delivered', NULL, 1798761600000, 1, 0, 0, 1798761600000, 0, NULL, NULL, 7, NULL, false, NULL, true);
INSERT INTO public.finished VALUES (1588346023313431577, 1588346023313424402, 'discarded', NULL, 1798761600000, 0, 1, 1, NULL, NULL, NULL, NULL, 7, NULL, false, 'erased', false);
INSERT INTO public.history VALUES (1, 1, 1798761600000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.history VALUES (1, 60, 1798761600000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.history VALUES (1588346014924800001, 60, 1798761600000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.history VALUES (1588346014924800001, 1, 1798761600000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.history VALUES (1588346014924806151, 1, 1798761600000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.history VALUES (1588346014924806151, 60, 1798761600000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.history VALUES (1588346014924812301, 1, 1798761600000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.history VALUES (1588346014924812301, 60, 1798761600000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.history VALUES (1588346023313412101, 1, 1798761600000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.history VALUES (1588346023313412101, 60, 1798761600000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.history VALUES (1588346023313416202, 60, 1798761600000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.history VALUES (1588346023313416202, 1, 1798761600000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.history VALUES (1588346023313424402, 1, 1798761600000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.history VALUES (1588346023313424402, 60, 1798761600000, 0, 0, 0, 0, 0, 0);
INSERT INTO public.installation VALUES ('3a92d277-c0c5-4b26-8fa8-2a859cb6e5cd', 'sq_U_JoZyEcGAVsNOzlA3VKhVRZyxXIh8kFoaXw6fpgtkw', 1798761600000);
INSERT INTO public.message VALUES (1588346014924808201, 1588346014924800001, 'hook', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 10, NULL, NULL, 'handed-off', NULL, NULL, NULL, NULL, '\x68616e6465642d6f6666', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346014924811276, 1588346014924800001, 'hook', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'application/octet-stream', 4, 'acme', NULL, 'paused', NULL, '\x526567696f6e00e58c9700', NULL, NULL, '\x00ff800a', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346014924814351, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 9, NULL, NULL, 'delivered', NULL, NULL, NULL, NULL, '\x64656c697665726564', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346014924815376, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 9, NULL, NULL, 'exhausted', NULL, NULL, NULL, NULL, '\x657868617573746564', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346014924816401, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 8, NULL, 'k', 'rejected', NULL, NULL, NULL, NULL, '\x72656a6563746564', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346014924817426, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 7, NULL, 'k', 'blocked', NULL, NULL, NULL, NULL, '\x626c6f636b6564', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346014924818451, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 9, NULL, NULL, 'discarded', NULL, NULL, NULL, NULL, '\x646973636172646564', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346014924820501, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 8, NULL, NULL, 'retrying', NULL, NULL, NULL, NULL, '\x7265747279696e67', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346014924821526, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 6, NULL, NULL, 'leased', NULL, NULL, NULL, NULL, '\x6c6561736564', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346014924822551, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 7, NULL, NULL, 'expired', 1000, NULL, NULL, NULL, '\x65787069726564', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346023313408001, 1588346014924800001, 'order.add', 'routed', 'published', 1798761602000, 1798761602000, 0, 'admin', false, 'text/plain; charset=utf-8', 5, NULL, NULL, 'ready', NULL, NULL, NULL, NULL, '\x7265616479', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346023313409026, 1588346014924800001, 'order.add', 'scheduled', 'published', 1798761602000, 1798763402000, 0, 'admin', false, 'text/plain; charset=utf-8', 9, NULL, NULL, 'scheduled', NULL, NULL, NULL, NULL, '\x7363686564756c6564', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346023313410051, 1588346014924800001, 'order.add', 'cancelled', 'published', 1798761602000, 1798763402000, 0, 'admin', false, 'text/plain; charset=utf-8', 9, NULL, NULL, 'cancelled', NULL, NULL, NULL, 1798761602000, '\x63616e63656c6c6564', 'admin', NULL, NULL);
INSERT INTO public.message VALUES (1588346023313411076, 1588346014924800001, 'nobody', 'unrouted', 'published', 1798761602000, 1798761602000, 0, 'admin', false, 'text/plain; charset=utf-8', 8, NULL, NULL, 'unrouted', NULL, NULL, NULL, NULL, '\x756e726f75746564', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346023313414151, 1588346014924800001, 'tiny', 'routed', 'published', 1798761602000, 1798761602000, 0, 'admin', false, 'text/plain; charset=utf-8', 8, NULL, NULL, 'overflow', NULL, NULL, NULL, NULL, '\x6f766572666c6f77', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346023313415176, 1588346014924800001, 'tiny', 'routed', 'published', 1798761602000, 1798761602000, 0, 'admin', false, 'text/plain; charset=utf-8', 8, NULL, NULL, 'survivor', NULL, NULL, NULL, NULL, '\x7375727669766f72', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346023313430552, 1588346023313416202, 'order', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 7, NULL, NULL, 'skipped', NULL, NULL, NULL, NULL, '\x736b6970706564', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346023313431577, 1588346023313416202, 'order', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 0, 'gone', NULL, 'erased', NULL, NULL, NULL, NULL, '\x', NULL, true, NULL);
INSERT INTO public.message VALUES (1588346023313433627, 1588346023313416202, 'order', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 595, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x01f40e6f7264657220343938353320697320726561647920746f20736869700a1d003f3433361d00056f3338393530311e00055f39303237361e00066f3737363430353c00055f36323338391e00065f3230343233b300064f313331353b00065f38393831393b00066f3232323438389500055f39383035380d01075f35393438323c00055f33333838389600065f39383337303b00055f34373338349500065f34313832379500075f36333938345a00055f36383733365a00066f3730303937371902054a353833340d01502073686970', NULL, NULL, NULL);
INSERT INTO public.message VALUES (1588346023313434652, 1588346023313416202, 'order', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 5982, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x027d984d8edd460c84f739c51ca1f9dbe47102d880bd9a609c8d6fef52d6f984f776842476b1582cf6e7d7b7ef5f1f6519be1f3f7f7d7c7dfffbdbef8f7f3f3f7efdf8f9cf5f9fff456dbdd2301aa7bb29ba772782a273b3ae53749f375f8a56ac250677cbf84093f70e3d6b793c31a9db77060f64be339855ccb4e19bc36e6c51567ecfe1135d1792fce6ebd518cd399d98f3d66dceeae60947246f54e7a11395e779f96ec61e4463ec76627d95921746d77d0ce97ca7ac98ce6733909262fa4b05477dd4889577edc12ab4fb6d649d67c76056bbb68d55703b6710ab10522f685479608daec0e04ea93b2ffdbbe21c63b5593a31f16a8ec5c1fa7a9dba98b3144789d19bdd3cb87f7dd40bf4688f39d6e05a056bd93d715953da25652fe75107221699c71a9f55c6cb28b7249455d2ae604430c4572be67a494291917de62c46a529179b57a170a4cd5ab12ad44e5decb0d83084b136273127cf99c59cac25b00cd4bdc5ed97759a4541b4292e6ec455ff1197a5f9fa613404159f28bd1d09596d69f85d61e53ce4ccd3987251aa2f36f656fa41524dbad499ceeba102233564075e46a045344b64f68c3192fe8c2aca4aacb3c6e855f903a3aee233634792bffcac3a9f7396a468dc50ce59ab5763344cbe8ca2faea0bcea3a47924ec4ae8b0be26d140257b7c08b7afdeba2f5a2531628763a79c454513b0d938dbc63402b9f1b84502725350e279f3683223d975da288cc66cb1d39873ee62561abcf55285badcbd9bfb626ffdf8062a4eae6c377660666809212023ec458f56cacd8660654316d5ea515fb60b91cb23d0d68c1b614a8b1e37c223290886c65827a67cd7742484ea611505fba4fe14158cc658c865687fa16727a538587bbbae9141cf4a7c9377d3d1c0e0ac56254a045286401a8adfd598634959f182e548fbc70b5dbb97077368bf60ba4ab55f06b3c6c9cb8ee8a31d9f79e3e765dfb22bb008a9489d086b7f6bb5bcd0b3b7522e86a2da6ad446146d4d22769919fdd244ab95977d9736de29ccaab507f06a2ac53736b06aec9731d6a59b07e6abf6561e63e10feb08abdb47439da2d1fa61d4e533f8bbd3351c550b2dbb2395e8653bd136c6e67724280cb33a61796a6bf7b4403adbd9e0ef86262feff85a3e759b4230df1af682a1dd9453960a1a7f560654d3863eab31b52f5ebf6435e851a9fa7d5b31aa1829adcbba68a337eb2aec45b85d0383ed802c97070e2a59fd64d1d0d5dfe19b32497e3399efba6e6fe944f291da3f29fa5c941d1c8151c53b93ee51826da40ca8f10e21f1159b29a9c71a15f2a6a225cef4ac852ecaf0405b72fa182d5d0ba3bcdea3a18d5131f9ff86cd1f', NULL, NULL, NULL);
INSERT INTO public.order_key VALUES (1588346014924812301, 'k', 1588346014924816401, 1);
INSERT INTO public.schedule VALUES (1588346014924800001, 1588346023313409026, 1798763402000);
INSERT INTO public.source VALUES (1588346023313416202, 'clock', '{"type":"schedule","cron":"60","zone":"UTC","topic":"tick","missed":"all","tenant":null,"headers":{}}', '1588346023313426452', NULL, NULL, 0, 1798761660000);
INSERT INTO public.source VALUES (1588346023313416202, 'github', '{"type":"webhook","topic":"in","verify":{"scheme":"github","secret":"signing"},"topicFrom":null,"idempotencyKeyFrom":null,"reply":{"status":200,"contentType":"text/plain; charset=utf-8","body":""},"ratePerSecond":1000,"tenant":null,"headers":{}}', '1588346023313428502', NULL, NULL, NULL, NULL);
INSERT INTO public.squirrel_schema_history VALUES (1, '1', 'schema', 'SQL', 'V1__schema.sql', 545367856, 'squirrel', '2027-01-01 07:39:53.263042', 59, true);
INSERT INTO public.squirrel_schema_history VALUES (2, '2', 'additions', 'SQL', 'V2__additions.sql', 1117065280, 'squirrel', '2027-01-01 07:39:53.379171', 58, true);
INSERT INTO public.subscription VALUES (1588346014924806151, 1588346014924800001, 'hook', '{"topics":["hook"],"target":{"type":"http","url":"https://receiver.example/hook","headers":{},"timeout":"30s","format":"raw","successWhen":null},"retry":{"maxAttempts":20,"initialDelay":"5s","multiplier":2,"maxDelay":"20m"},"concurrency":32,"ratePerSecond":null,"filter":null,"transform":null,"ttl":null,"maxBacklog":null,"deadLetterTopic":null,"onDead":"block","expiresAfterIdle":null,"alertAfter":"15m","owner":null,"description":null}', NULL, 1588346014924809226, 0, 0, 0, true, 'whsec_7CygWaMRKidIlrjqu7CsfYPeLvn2ANs3RtguPJo/44U=', NULL, 0, false, false);
INSERT INTO public.subscription VALUES (1588346014924812301, 1588346014924800001, 'work', '{"topics":["order.*"],"target":{"type":"pull"},"retry":{"maxAttempts":2,"initialDelay":"10m","multiplier":1,"maxDelay":"10m"},"concurrency":32,"ratePerSecond":null,"filter":null,"transform":null,"ttl":null,"maxBacklog":null,"deadLetterTopic":null,"onDead":"block","expiresAfterIdle":null,"alertAfter":"15m","owner":null,"description":"订单"}', NULL, 1588346014924812301, 0, 0, 0, false, 'whsec_JQDOZ64znB0SPQGpgOjPl0ZI100Z6kaKP2y+oXiNl0c=', NULL, 0, false, false);
INSERT INTO public.subscription VALUES (1588346023313412101, 1588346014924800001, 'tiny', '{"topics":["tiny"],"target":{"type":"pull"},"retry":{"maxAttempts":20,"initialDelay":"5s","multiplier":2,"maxDelay":"20m"},"concurrency":32,"ratePerSecond":null,"filter":null,"transform":null,"ttl":null,"maxBacklog":1,"deadLetterTopic":null,"onDead":"block","expiresAfterIdle":null,"alertAfter":"15m","owner":null,"description":null}', NULL, 1588346023313412101, 0, 0, 0, false, 'whsec_xOMS3CuzAc91sqgMU+Re6nV8mzd/pY5semcH3GndZYA=', NULL, 0, false, false);
INSERT INTO public.subscription VALUES (1588346023313422352, 1588346023313416202, 'batched', '{"topics":["unused"],"target":{"type":"http","url":"https://receiver.example/batches","headers":{},"timeout":"30s","format":"raw","successWhen":null,"auth":{"type":"basic","username":"shop","password":"not-a-secret"},"batch":{"max":50,"wait":"20ms"}},"retry":{"maxAttempts":20,"initialDelay":"5s","multiplier":2,"maxDelay":"20m"},"concurrency":32,"ratePerSecond":null,"filter":null,"transform":null,"ttl":null,"maxBacklog":null,"deadLetterTopic":null,"onDead":"block","expiresAfterIdle":null,"alertAfter":"15m","owner":null,"description":null}', NULL, 1588346023313422352, 0, 0, 0, false, 'whsec_leB9xihl2N2o4yZfcwf6hKf+zTPa56vVzDG9QcP8/Cc=', NULL, 0, false, false);
INSERT INTO public.subscription VALUES (1588346023313424402, 1588346023313416202, 'work', '{"topics":["order","tick"],"target":{"type":"pull"},"retry":{"maxAttempts":20,"initialDelay":"5s","multiplier":2,"maxDelay":"20m"},"concurrency":32,"ratePerSecond":null,"filter":null,"transform":null,"ttl":null,"maxBacklog":null,"deadLetterTopic":null,"onDead":"block","expiresAfterIdle":null,"alertAfter":"15m","owner":null,"description":null}', NULL, 1588346023313424402, 0, 0, 0, false, 'whsec_F8PMvXsf+p8Tjyd/c8neaEYVJ8Eh5b+sYSUb0RDMcd8=', NULL, 0, false, false);
SELECT pg_catalog.setval('public.node_id_seq', 2, true);
ALTER TABLE ONLY public.access_key
    ADD CONSTRAINT access_key_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.alert
    ADD CONSTRAINT alert_pkey PRIMARY KEY (subscription_id, kind);
ALTER TABLE ONLY public.allowance
    ADD CONSTRAINT allowance_pkey PRIMARY KEY (holder_id);
ALTER TABLE ONLY public.app_row
    ADD CONSTRAINT app_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.attempt
    ADD CONSTRAINT attempt_pkey PRIMARY KEY (message_id, subscription_id, turn);
ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (app_id, id);
ALTER TABLE ONLY public.console_session
    ADD CONSTRAINT console_session_pkey PRIMARY KEY (token_hash);
ALTER TABLE ONLY public.counter
    ADD CONSTRAINT counter_pkey PRIMARY KEY (subscription_id);
ALTER TABLE ONLY public.delivery_row
    ADD CONSTRAINT delivery_pkey PRIMARY KEY (subscription_id, message_id) WITH (fillfactor='45');
ALTER TABLE ONLY public.finished
    ADD CONSTRAINT finished_pkey PRIMARY KEY (message_id, subscription_id);
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (series_id, span, started_at);
ALTER TABLE ONLY public.message
    ADD CONSTRAINT message_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.node_row
    ADD CONSTRAINT node_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.order_key
    ADD CONSTRAINT order_key_pkey PRIMARY KEY (subscription_id, order_key);
ALTER TABLE ONLY public.ownership
    ADD CONSTRAINT ownership_pkey PRIMARY KEY (subscription_id);
ALTER TABLE ONLY public.replay
    ADD CONSTRAINT replay_pkey PRIMARY KEY (message_id, subscription_id);
ALTER TABLE ONLY public.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (app_id, message_id);
ALTER TABLE ONLY public.source
    ADD CONSTRAINT source_pkey PRIMARY KEY (app_id, name);
ALTER TABLE ONLY public.squirrel_schema_history
    ADD CONSTRAINT squirrel_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY public.subscription
    ADD CONSTRAINT subscription_pkey PRIMARY KEY (id);
CREATE INDEX access_key_by_app ON public.access_key USING btree (app_id);
CREATE INDEX alert_by_app ON public.alert USING btree (app_id);
CREATE INDEX alert_held ON public.alert USING btree (quiet_until) WHERE (unsent > 0);
CREATE UNIQUE INDEX app_by_name ON public.app_row USING btree (name) WHERE (NOT deleted);
CREATE INDEX attempt_by_start ON public.attempt USING btree (started_at, subscription_id) WHERE (response IS NOT NULL);
CREATE INDEX audit_by_actor ON public.audit USING btree (app_id, actor, id);
CREATE INDEX audit_by_name ON public.audit USING btree (app_id, name, id);
CREATE INDEX audit_by_share ON public.audit USING btree (app_id, by_client, id, made_at, size);
CREATE INDEX counter_by_app ON public.counter USING btree (app_id);
CREATE INDEX delivery_alarm ON public.delivery_row USING btree (subscription_id, alarm_at) WHERE (alarm_at IS NOT NULL);
CREATE INDEX delivery_by_message ON public.delivery_row USING btree (((message_id + 0))) WITH (fillfactor='45');
CREATE INDEX delivery_due ON public.delivery_row USING btree (subscription_id, due_at, message_id) WHERE (due_at IS NOT NULL);
CREATE INDEX delivery_in_line ON public.delivery_row USING btree (subscription_id, order_key, place) WHERE (stage = 'blocked'::text);
CREATE INDEX finished_by_state ON public.finished USING btree (subscription_id, state, message_id);
CREATE INDEX message_by_app ON public.message USING btree (app_id, id);
CREATE UNIQUE INDEX message_by_idempotency_key ON public.message USING btree (app_id, idempotency_key, publisher_id) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX message_by_order_key ON public.message USING btree (app_id, order_key, id) WHERE (order_key IS NOT NULL);
CREATE INDEX message_by_publisher ON public.message USING btree (publisher_id, id) WHERE from_client;
CREATE INDEX message_by_state ON public.message USING btree (app_id, state, id) WHERE (state = ANY (ARRAY['unrouted'::text, 'cancelled'::text]));
CREATE INDEX message_by_tenant ON public.message USING btree (app_id, tenant, id) WHERE (tenant IS NOT NULL);
CREATE INDEX message_by_topic ON public.message USING btree (app_id, topic, id);
CREATE INDEX schedule_by_time ON public.schedule USING btree (app_id, due_at, message_id) WHERE (due_at > 0);
CREATE INDEX squirrel_schema_history_s_idx ON public.squirrel_schema_history USING btree (success);
CREATE INDEX subscription_by_version ON public.subscription USING btree (app_id, version);
CREATE INDEX subscription_deleted ON public.subscription USING btree (id) WHERE deleted;
ALTER TABLE ONLY public.ownership
    ADD CONSTRAINT ownership_node_id_fkey FOREIGN KEY (node_id) REFERENCES public.node_row(id) ON DELETE CASCADE;
