-- A store in format version 1, as pg_dump wrote it.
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
CREATE TABLE public.allowance (
    holder_id bigint NOT NULL,
    empty_at bigint NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE public.app (
    id bigint NOT NULL,
    name text NOT NULL,
    settings text NOT NULL,
    version bigint NOT NULL,
    config_version bigint NOT NULL,
    pruned_version bigint DEFAULT 0 NOT NULL,
    last_id bigint NOT NULL,
    id_lead bigint DEFAULT 0 NOT NULL,
    published bigint DEFAULT 0 NOT NULL,
    scheduled bigint DEFAULT 0 NOT NULL,
    deleted boolean DEFAULT false NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE public.attempt (
    message_id bigint NOT NULL,
    subscription_id bigint NOT NULL,
    turn integer NOT NULL,
    started_at bigint NOT NULL,
    duration bigint NOT NULL,
    status integer,
    error text,
    response text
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
    touched_at bigint DEFAULT 0 NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE public.delivery (
    subscription_id bigint NOT NULL,
    message_id bigint NOT NULL,
    stage text NOT NULL,
    wait_until bigint NOT NULL,
    owed_since bigint NOT NULL,
    expires_at bigint,
    attempts integer NOT NULL,
    turn integer NOT NULL,
    first_turn integer NOT NULL,
    started_at bigint NOT NULL,
    order_key text COLLATE pg_catalog."C",
    place bigint NOT NULL,
    weight integer NOT NULL,
    last_error text,
    due_at bigint,
    alarm_at bigint
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='10000', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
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
    pinned boolean NOT NULL
);
CREATE TABLE public.installation (
    id text NOT NULL,
    secret text NOT NULL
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
    body bytea NOT NULL
);
CREATE TABLE public.node (
    id bigint NOT NULL,
    session text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leaving boolean DEFAULT false NOT NULL
);
ALTER TABLE public.node ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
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
    version text NOT NULL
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
    deleted boolean NOT NULL
);
INSERT INTO public.access_key VALUES (1588346014924802051, 1588346014924800001, 'partner', '{"role":"client","publish":["order.#"],"subscribe":["order.#"],"tenants":["acme"],"ratePerSecond":50,"privateTargets":false}', 1588346014924802051, 1798761600000, '2334cb62d1326cf3cbaab9d9fa28be2d12711bdcb37dd9e9c888381a36657bd0', NULL, 0, false);
INSERT INTO public.allowance VALUES (1588346014924800001, 1798761601006000);
INSERT INTO public.app VALUES (1, 'default', '{}', 1, 1588346014924801026, 0, 1588346014924801026, 0, 0, 0, false);
INSERT INTO public.app VALUES (1588346014924800001, 'shop', '{"ratePerSecond":1000,"maxPending":1000,"maxSubscriptions":10}', 1588346014924800001, 1588346014924807176, 0, 1588346023313413126, 0, 16, 1, false);
INSERT INTO public.attempt VALUES (1588346014924809226, 1588346014924803076, 0, 1798761600000, 0, NULL, 'first try', NULL);
INSERT INTO public.attempt VALUES (1588346014924810251, 1588346014924803076, 0, 1798761600000, 0, NULL, 'no', NULL);
INSERT INTO public.attempt VALUES (1588346014924810251, 1588346014924803076, 1, 1798761600000, 0, NULL, 'no', NULL);
INSERT INTO public.attempt VALUES (1588346014924811276, 1588346014924803076, 0, 1798761600000, 0, NULL, 'never', NULL);
INSERT INTO public.attempt VALUES (1588346014924814351, 1588346014924803076, 0, 1798761600000, 0, NULL, 'later', NULL);
INSERT INTO public.counter VALUES (1588346014924805126, 1588346014924800001, 1, 0, 1, 2, 0, false, NULL, 0, 0);
INSERT INTO public.counter VALUES (1588346014924803076, 1588346014924800001, 4, 3, 1, 9, 5, false, 'later', 0, 1798761602000);
INSERT INTO public.counter VALUES (1588346014924804101, 1588346014924800001, 1, 1, 0, 2, 0, false, NULL, 0, 1798761602000);
INSERT INTO public.delivery VALUES (1588346014924805126, 1588346014924808201, 'ready', 0, 1798761600000, NULL, 0, 0, 0, 0, NULL, 0, 139, NULL, 0, NULL);
INSERT INTO public.delivery VALUES (1588346014924803076, 1588346014924812301, 'blocked', 0, 1798761600000, NULL, 0, 0, 0, 0, 'k', 1, 7, NULL, NULL, NULL);
INSERT INTO public.delivery VALUES (1588346014924803076, 1588346014924814351, 'retry', 1798762245664, 1798761600000, NULL, 1, 1, 0, 1798761600000, NULL, 0, 8, 'later', 1798762245664, NULL);
INSERT INTO public.delivery VALUES (1588346014924803076, 1588346014924815376, 'leased', 1798765200000, 1798761600000, NULL, 0, 0, 0, 1798761600000, NULL, 0, 6, NULL, NULL, 1798765200000);
INSERT INTO public.delivery VALUES (1588346014924803076, 1588346023313408001, 'ready', 0, 1798761602000, NULL, 0, 0, 0, 0, NULL, 0, 5, NULL, 0, NULL);
INSERT INTO public.delivery VALUES (1588346014924804101, 1588346023313413126, 'ready', 0, 1798761602000, NULL, 0, 0, 0, 0, NULL, 0, 8, NULL, 0, NULL);
INSERT INTO public.finished VALUES (1588346014924806151, 1588346014924805126, 'handed-off', NULL, 1798761600000, 1, 0, 0, 1798761600000, 80, NULL, NULL, 10, NULL, false);
INSERT INTO public.finished VALUES (1588346014924809226, 1588346014924803076, 'delivered', NULL, 1798761600000, 2, 1, 0, 1798761600000, 0, NULL, NULL, 9, 'first try', false);
INSERT INTO public.finished VALUES (1588346014924810251, 1588346014924803076, 'dead', 'exhausted', 1798761600000, 2, 2, 0, NULL, NULL, NULL, NULL, 9, 'no', true);
INSERT INTO public.finished VALUES (1588346014924811276, 1588346014924803076, 'dead', 'rejected', 1798761600000, 1, 1, 0, NULL, NULL, NULL, 'k', 8, 'never', true);
INSERT INTO public.finished VALUES (1588346014924813326, 1588346014924803076, 'discarded', NULL, 1798761600000, 0, 0, 0, NULL, NULL, NULL, NULL, 9, NULL, false);
INSERT INTO public.finished VALUES (1588346014924816401, 1588346014924803076, 'dead', 'expired', 1798761602000, 0, 0, 0, NULL, NULL, NULL, NULL, 7, NULL, true);
INSERT INTO public.finished VALUES (1588346023313412101, 1588346014924804101, 'dead', 'overflow', 1798761602000, 0, 0, 0, NULL, NULL, NULL, NULL, 8, NULL, true);
INSERT INTO public.installation VALUES ('f49eb832-7a30-4fcb-a926-90636ec3cac4', 'sq_y6n9zYJK311Q80a-4o7ODod3QdamsiA8gpx45Vz6V3s');
INSERT INTO public.message VALUES (1588346014924806151, 1588346014924800001, 'hook', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 10, NULL, NULL, 'handed-off', NULL, NULL, NULL, NULL, '\x68616e6465642d6f6666');
INSERT INTO public.message VALUES (1588346014924808201, 1588346014924800001, 'hook', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'application/octet-stream', 4, 'acme', NULL, 'paused', NULL, '\x526567696f6e00e58c9700', '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01', NULL, '\x00ff800a');
INSERT INTO public.message VALUES (1588346014924809226, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 9, NULL, NULL, 'delivered', NULL, NULL, NULL, NULL, '\x64656c697665726564');
INSERT INTO public.message VALUES (1588346014924810251, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 9, NULL, NULL, 'exhausted', NULL, NULL, NULL, NULL, '\x657868617573746564');
INSERT INTO public.message VALUES (1588346014924811276, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 8, NULL, 'k', 'rejected', NULL, NULL, NULL, NULL, '\x72656a6563746564');
INSERT INTO public.message VALUES (1588346014924812301, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 7, NULL, 'k', 'blocked', NULL, NULL, NULL, NULL, '\x626c6f636b6564');
INSERT INTO public.message VALUES (1588346014924813326, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 9, NULL, NULL, 'discarded', NULL, NULL, NULL, NULL, '\x646973636172646564');
INSERT INTO public.message VALUES (1588346014924814351, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 8, NULL, NULL, 'retrying', NULL, NULL, NULL, NULL, '\x7265747279696e67');
INSERT INTO public.message VALUES (1588346014924815376, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 6, NULL, NULL, 'leased', NULL, NULL, NULL, NULL, '\x6c6561736564');
INSERT INTO public.message VALUES (1588346014924816401, 1588346014924800001, 'order.add', 'routed', 'published', 1798761600000, 1798761600000, 0, 'admin', false, 'text/plain; charset=utf-8', 7, NULL, NULL, 'expired', 1000, NULL, NULL, NULL, '\x65787069726564');
INSERT INTO public.message VALUES (1588346023313408001, 1588346014924800001, 'order.add', 'routed', 'published', 1798761602000, 1798761602000, 0, 'admin', false, 'text/plain; charset=utf-8', 5, NULL, NULL, 'ready', NULL, NULL, NULL, NULL, '\x7265616479');
INSERT INTO public.message VALUES (1588346023313409026, 1588346014924800001, 'order.add', 'scheduled', 'published', 1798761602000, 1798763402000, 0, 'admin', false, 'text/plain; charset=utf-8', 9, NULL, NULL, 'scheduled', NULL, NULL, NULL, NULL, '\x7363686564756c6564');
INSERT INTO public.message VALUES (1588346023313410051, 1588346014924800001, 'order.add', 'cancelled', 'published', 1798761602000, 1798763402000, 0, 'admin', false, 'text/plain; charset=utf-8', 9, NULL, NULL, 'cancelled', NULL, NULL, NULL, 1798761602000, '\x63616e63656c6c6564');
INSERT INTO public.message VALUES (1588346023313411076, 1588346014924800001, 'nobody', 'unrouted', 'published', 1798761602000, 1798761602000, 0, 'admin', false, 'text/plain; charset=utf-8', 8, NULL, NULL, 'unrouted', NULL, NULL, NULL, NULL, '\x756e726f75746564');
INSERT INTO public.message VALUES (1588346023313412101, 1588346014924800001, 'tiny', 'routed', 'published', 1798761602000, 1798761602000, 0, 'admin', false, 'text/plain; charset=utf-8', 8, NULL, NULL, 'overflow', NULL, NULL, NULL, NULL, '\x6f766572666c6f77');
INSERT INTO public.message VALUES (1588346023313413126, 1588346014924800001, 'tiny', 'routed', 'published', 1798761602000, 1798761602000, 0, 'admin', false, 'text/plain; charset=utf-8', 8, NULL, NULL, 'survivor', NULL, NULL, NULL, NULL, '\x7375727669766f72');
INSERT INTO public.order_key VALUES (1588346014924803076, 'k', 1588346014924811276, 1);
INSERT INTO public.schedule VALUES (1588346014924800001, 1588346023313409026, 1798763402000);
INSERT INTO public.squirrel_schema_history VALUES (1, '1', 'schema', 'SQL', 'V1__schema.sql', 545367856, 'postgres', '2026-12-31 05:12:44.616597', 60, true);
INSERT INTO public.subscription VALUES (1588346014924803076, 1588346014924800001, 'work', '{"topics":["order.*"],"target":{"type":"pull"},"retry":{"maxAttempts":2,"initialDelay":"10m","multiplier":1,"maxDelay":"10m"},"concurrency":32,"ratePerSecond":null,"filter":null,"ttl":null,"maxBacklog":null,"deadLetterTopic":null,"onDead":"block","expiresAfterIdle":null,"owner":null,"description":"订单"}', NULL, 1588346014924803076, 0, 0, 0, false, 'whsec_4PZvq6OraBcZga7TjkZxMYLef7391vkdIyUEdqyMfdw=', NULL, 0, false);
INSERT INTO public.subscription VALUES (1588346014924804101, 1588346014924800001, 'tiny', '{"topics":["tiny"],"target":{"type":"pull"},"retry":{"maxAttempts":20,"initialDelay":"5s","multiplier":2,"maxDelay":"20m"},"concurrency":32,"ratePerSecond":null,"filter":null,"ttl":null,"maxBacklog":1,"deadLetterTopic":null,"onDead":"block","expiresAfterIdle":null,"owner":null,"description":null}', NULL, 1588346014924804101, 0, 0, 0, false, 'whsec_bZIzeL9GyvHvjfc7+kgMwBK2Vqk2telxsuUNg8AkMOg=', NULL, 0, false);
INSERT INTO public.subscription VALUES (1588346014924805126, 1588346014924800001, 'hook', '{"topics":["hook"],"target":{"type":"http","url":"https://receiver.example/hook","headers":{"X-Door":"open"},"timeout":"30s","format":"raw","successWhen":null},"retry":{"maxAttempts":20,"initialDelay":"5s","multiplier":2,"maxDelay":"20m"},"concurrency":32,"ratePerSecond":null,"filter":null,"ttl":null,"maxBacklog":null,"deadLetterTopic":null,"onDead":"block","expiresAfterIdle":null,"owner":null,"description":null}', NULL, 1588346014924807176, 0, 0, 0, true, 'whsec_H6gYvkiw1Hcupo29mQjoUE47eW6eUAX8TVvhCOyQT3A=', NULL, 0, false);
SELECT pg_catalog.setval('public.node_id_seq', 1, true);
ALTER TABLE ONLY public.access_key
    ADD CONSTRAINT access_key_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.allowance
    ADD CONSTRAINT allowance_pkey PRIMARY KEY (holder_id);
ALTER TABLE ONLY public.app
    ADD CONSTRAINT app_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.attempt
    ADD CONSTRAINT attempt_pkey PRIMARY KEY (message_id, subscription_id, turn);
ALTER TABLE ONLY public.counter
    ADD CONSTRAINT counter_pkey PRIMARY KEY (subscription_id);
ALTER TABLE ONLY public.delivery
    ADD CONSTRAINT delivery_pkey PRIMARY KEY (subscription_id, message_id) WITH (fillfactor='45');
ALTER TABLE ONLY public.finished
    ADD CONSTRAINT finished_pkey PRIMARY KEY (message_id, subscription_id);
ALTER TABLE ONLY public.message
    ADD CONSTRAINT message_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.node
    ADD CONSTRAINT node_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.order_key
    ADD CONSTRAINT order_key_pkey PRIMARY KEY (subscription_id, order_key);
ALTER TABLE ONLY public.ownership
    ADD CONSTRAINT ownership_pkey PRIMARY KEY (subscription_id);
ALTER TABLE ONLY public.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (app_id, message_id);
ALTER TABLE ONLY public.source
    ADD CONSTRAINT source_pkey PRIMARY KEY (app_id, name);
ALTER TABLE ONLY public.squirrel_schema_history
    ADD CONSTRAINT squirrel_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY public.subscription
    ADD CONSTRAINT subscription_pkey PRIMARY KEY (id);
CREATE INDEX access_key_by_app ON public.access_key USING btree (app_id);
CREATE UNIQUE INDEX app_by_name ON public.app USING btree (name) WHERE (NOT deleted);
CREATE INDEX counter_by_app ON public.counter USING btree (app_id);
CREATE INDEX delivery_alarm ON public.delivery USING btree (subscription_id, alarm_at) WHERE (alarm_at IS NOT NULL);
CREATE INDEX delivery_by_message ON public.delivery USING btree (((message_id + 0))) WITH (fillfactor='45');
CREATE INDEX delivery_due ON public.delivery USING btree (subscription_id, due_at, message_id) WHERE (due_at IS NOT NULL);
CREATE INDEX delivery_in_line ON public.delivery USING btree (subscription_id, order_key, place) WHERE (stage = 'blocked'::text);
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
    ADD CONSTRAINT ownership_node_id_fkey FOREIGN KEY (node_id) REFERENCES public.node(id) ON DELETE CASCADE;
