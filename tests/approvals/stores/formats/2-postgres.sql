-- A format 2 store, dumped by pg_dump. It is frozen: later releases must open it as it is.
CREATE FUNCTION public.hitl_paused() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO '$user', 'public'
    AS $$ BEGIN
            INSERT INTO hitl_open VALUES (NEW.thread_id, NEW.checkpoint_id)
            ON CONFLICT (thread_id) DO UPDATE SET checkpoint_id = NEW.checkpoint_id;
            RETURN NULL;
        END $$;
CREATE TABLE public.checkpoint_blobs (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    channel text NOT NULL,
    version text NOT NULL,
    type text NOT NULL,
    blob bytea
);
CREATE TABLE public.checkpoint_migrations (
    v integer NOT NULL
);
CREATE TABLE public.checkpoint_writes (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    checkpoint_id text NOT NULL,
    task_id text NOT NULL,
    idx integer NOT NULL,
    channel text NOT NULL,
    type text,
    blob bytea NOT NULL,
    task_path text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.checkpoints (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    checkpoint_id text NOT NULL,
    parent_checkpoint_id text,
    type text,
    checkpoint jsonb NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL
);
CREATE TABLE public.hitl_decisions (
    id integer NOT NULL,
    thread_id text NOT NULL,
    interrupt_id text NOT NULL,
    binds integer,
    at text NOT NULL,
    reviewer text,
    issuer text,
    gate text,
    proposal text NOT NULL,
    answer text NOT NULL,
    refusal text,
    kind text DEFAULT 'answer'::text NOT NULL
);
CREATE SEQUENCE public.hitl_decisions_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.hitl_decisions_id_seq OWNED BY public.hitl_decisions.id;
CREATE TABLE public.hitl_effects (
    key text NOT NULL,
    step integer NOT NULL,
    status text NOT NULL,
    at text NOT NULL,
    result text NOT NULL,
    settled_by text,
    note text NOT NULL
);
CREATE TABLE public.hitl_format (
    version integer NOT NULL
);
CREATE TABLE public.hitl_open (
    thread_id text NOT NULL,
    checkpoint_id text NOT NULL
);
ALTER TABLE ONLY public.hitl_decisions ALTER COLUMN id SET DEFAULT nextval('public.hitl_decisions_id_seq'::regclass);
INSERT INTO public.checkpoint_blobs VALUES ('done', '', '__start__', '00000000000000000000000000000001.0.7105313745472859', 'msgpack', '\x81a36c6f6790');
INSERT INTO public.checkpoint_blobs VALUES ('done', '', 'log', '00000000000000000000000000000002.0.15952964625809507', 'msgpack', '\x90');
INSERT INTO public.checkpoint_blobs VALUES ('대기', '', '__start__', '00000000000000000000000000000001.0.15617632190560105', 'msgpack', '\x81a36c6f6790');
INSERT INTO public.checkpoint_blobs VALUES ('대기', '', 'log', '00000000000000000000000000000002.0.4757049758549249', 'msgpack', '\x90');
INSERT INTO public.checkpoint_blobs VALUES ('crashed', '', '__start__', '00000000000000000000000000000001.0.7640734614251304', 'msgpack', '\x81a36c6f6790');
INSERT INTO public.checkpoint_blobs VALUES ('crashed', '', 'log', '00000000000000000000000000000002.0.2692252454400468', 'msgpack', '\x90');
INSERT INTO public.checkpoint_blobs VALUES ('done', '', 'log', '00000000000000000000000000000003.0.3207676375686421', 'msgpack', '\x91a7617070726f7665');
INSERT INTO public.checkpoint_migrations VALUES (0);
INSERT INTO public.checkpoint_migrations VALUES (1);
INSERT INTO public.checkpoint_migrations VALUES (2);
INSERT INTO public.checkpoint_migrations VALUES (3);
INSERT INTO public.checkpoint_migrations VALUES (4);
INSERT INTO public.checkpoint_migrations VALUES (5);
INSERT INTO public.checkpoint_migrations VALUES (6);
INSERT INTO public.checkpoint_migrations VALUES (7);
INSERT INTO public.checkpoint_migrations VALUES (8);
INSERT INTO public.checkpoint_migrations VALUES (9);
INSERT INTO public.checkpoint_writes VALUES ('done', '', '1f2033a9-40e0-696e-bfff-3c1dc2e59f74', 'fabcce35-f0ce-c43a-588d-945e2f94a146', 0, 'log', 'msgpack', '\x90', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('done', '', '1f2033a9-40e0-696e-bfff-3c1dc2e59f74', 'fabcce35-f0ce-c43a-588d-945e2f94a146', 1, 'branch:to:review', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('done', '', '1f2033a9-40fa-6040-8000-b9a4ea6ca8aa', 'd47de1e9-f98c-ec1a-144c-f04019a8e00b', -3, '__interrupt__', 'msgpack', '\x91c78f0293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a4626f6479afec9588eb8595ed9598ec84b8ec9a94a26964d9206463636136656236313564326262363334326332343865313638303965656634af726573706f6e73655f736368656d6182a4656e756d92a7617070726f7665a672656a656374a474797065a6737472696e67', '~__pregel_pull, review');
INSERT INTO public.checkpoint_writes VALUES ('대기', '', '1f2033a9-4167-6310-bfff-c6fe1e741b39', '80e2c103-b8a7-8e98-84e2-547e08613d9f', 0, 'log', 'msgpack', '\x90', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('대기', '', '1f2033a9-4167-6310-bfff-c6fe1e741b39', '80e2c103-b8a7-8e98-84e2-547e08613d9f', 1, 'branch:to:review', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('대기', '', '1f2033a9-4180-6d05-8000-af3c7d8148ba', 'f7fc029b-2fa7-7f9d-a935-efc1bc5ff3e8', -3, '__interrupt__', 'msgpack', '\x91c78f0293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a4626f6479afec9588eb8595ed9598ec84b8ec9a94a26964d9203262366465616236386437396565616632626132303063316466346461643038af726573706f6e73655f736368656d6182a4656e756d92a7617070726f7665a672656a656374a474797065a6737472696e67', '~__pregel_pull, review');
INSERT INTO public.checkpoint_writes VALUES ('crashed', '', '1f2033a9-41c0-6135-bfff-56f7b8ea7955', '4c3d08ef-39c1-2c11-f974-516d37b4aeb6', 0, 'log', 'msgpack', '\x90', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('crashed', '', '1f2033a9-41c0-6135-bfff-56f7b8ea7955', '4c3d08ef-39c1-2c11-f974-516d37b4aeb6', 1, 'branch:to:review', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('crashed', '', '1f2033a9-41df-6187-8000-441517eb11d5', 'c3c9fd9d-9994-2cf6-6094-7492c51813c2', -3, '__interrupt__', 'msgpack', '\x91c78f0293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a4626f6479afec9588eb8595ed9598ec84b8ec9a94a26964d9203834386534323064653264343739346131633730663165636434646130373762af726573706f6e73655f736368656d6182a4656e756d92a7617070726f7665a672656a656374a474797065a6737472696e67', '~__pregel_pull, review');
INSERT INTO public.checkpoint_writes VALUES ('done', '', '1f2033a9-40fa-6040-8000-b9a4ea6ca8aa', 'd47de1e9-f98c-ec1a-144c-f04019a8e00b', -1, '__error__', 'null', '\x', '~__pregel_pull, review');
INSERT INTO public.checkpoint_writes VALUES ('done', '', '1f2033a9-40fa-6040-8000-b9a4ea6ca8aa', 'd47de1e9-f98c-ec1a-144c-f04019a8e00b', -4, '__resume__', 'msgpack', '\x91a7617070726f7665', '~__pregel_pull, review');
INSERT INTO public.checkpoint_writes VALUES ('done', '', '1f2033a9-40fa-6040-8000-b9a4ea6ca8aa', 'd47de1e9-f98c-ec1a-144c-f04019a8e00b', 1, 'log', 'msgpack', '\x91a7617070726f7665', '~__pregel_pull, review');
INSERT INTO public.checkpoints VALUES ('done', '', '1f2033a9-40e0-696e-bfff-3c1dc2e59f74', NULL, NULL, '{"v": 4, "id": "1f2033a9-40e0-696e-bfff-3c1dc2e59f74", "ts": "2026-12-29T03:47:32.884090+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.7105313745472859"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('done', '', '1f2033a9-40fa-6040-8000-b9a4ea6ca8aa', '1f2033a9-40e0-696e-bfff-3c1dc2e59f74', NULL, '{"v": 4, "id": "1f2033a9-40fa-6040-8000-b9a4ea6ca8aa", "ts": "2026-12-29T03:47:32.894493+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.7105313745472859"}}, "channel_values": {"branch:to:review": null}, "channel_versions": {"log": "00000000000000000000000000000002.0.15952964625809507", "__start__": "00000000000000000000000000000002.0.15952964625809507", "branch:to:review": "00000000000000000000000000000002.0.15952964625809507"}, "updated_channels": ["branch:to:review", "log"]}', '{"step": 0, "source": "loop", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('대기', '', '1f2033a9-4167-6310-bfff-c6fe1e741b39', NULL, NULL, '{"v": 4, "id": "1f2033a9-4167-6310-bfff-c6fe1e741b39", "ts": "2026-12-29T03:47:32.939223+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.15617632190560105"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('대기', '', '1f2033a9-4180-6d05-8000-af3c7d8148ba', '1f2033a9-4167-6310-bfff-c6fe1e741b39', NULL, '{"v": 4, "id": "1f2033a9-4180-6d05-8000-af3c7d8148ba", "ts": "2026-12-29T03:47:32.949710+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.15617632190560105"}}, "channel_values": {"branch:to:review": null}, "channel_versions": {"log": "00000000000000000000000000000002.0.4757049758549249", "__start__": "00000000000000000000000000000002.0.4757049758549249", "branch:to:review": "00000000000000000000000000000002.0.4757049758549249"}, "updated_channels": ["branch:to:review", "log"]}', '{"step": 0, "source": "loop", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('crashed', '', '1f2033a9-41c0-6135-bfff-56f7b8ea7955', NULL, NULL, '{"v": 4, "id": "1f2033a9-41c0-6135-bfff-56f7b8ea7955", "ts": "2026-12-29T03:47:32.975629+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.7640734614251304"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('crashed', '', '1f2033a9-41df-6187-8000-441517eb11d5', '1f2033a9-41c0-6135-bfff-56f7b8ea7955', NULL, '{"v": 4, "id": "1f2033a9-41df-6187-8000-441517eb11d5", "ts": "2026-12-29T03:47:32.988328+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.7640734614251304"}}, "channel_values": {"branch:to:review": null}, "channel_versions": {"log": "00000000000000000000000000000002.0.2692252454400468", "__start__": "00000000000000000000000000000002.0.2692252454400468", "branch:to:review": "00000000000000000000000000000002.0.2692252454400468"}, "updated_channels": ["branch:to:review", "log"]}', '{"step": 0, "source": "loop", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('done', '', '1f2033a9-42ce-6891-8001-085ac819f0f5', '1f2033a9-40fa-6040-8000-b9a4ea6ca8aa', NULL, '{"v": 4, "id": "1f2033a9-42ce-6891-8001-085ac819f0f5", "ts": "2026-12-29T03:47:33.086384+00:00", "versions_seen": {"review": {"branch:to:review": "00000000000000000000000000000002.0.15952964625809507"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.7105313745472859"}, "__interrupt__": {"log": "00000000000000000000000000000002.0.15952964625809507", "__start__": "00000000000000000000000000000002.0.15952964625809507", "branch:to:review": "00000000000000000000000000000002.0.15952964625809507"}}, "channel_values": {}, "channel_versions": {"log": "00000000000000000000000000000003.0.3207676375686421", "__start__": "00000000000000000000000000000002.0.15952964625809507", "branch:to:review": "00000000000000000000000000000003.0.3207676375686421"}, "updated_channels": ["log"]}', '{"step": 1, "source": "loop", "parents": {}}');
INSERT INTO public.hitl_decisions VALUES (1, 'done', 'dcca6eb615d2bb6342c248e16809eef4', NULL, '2026-12-29T03:47:33.035944+00:00', NULL, NULL, 'review', '{"body": "안녕하세요"}', '"aprove"', 'The answer is not valid, and the question is still open. answer: Input should be ''approve'' or ''reject''', 'answer');
INSERT INTO public.hitl_decisions VALUES (2, 'done', 'dcca6eb615d2bb6342c248e16809eef4', 1, '2026-12-29T03:47:33.073322+00:00', '민지', 'test-issuer', 'review', '{"body": "안녕하세요"}', '"approve"', NULL, 'answer');
INSERT INTO public.hitl_decisions VALUES (3, 'crashed', '848e420de2d4794a1c70f1ecd4da077b', 1, '2026-12-29T03:47:33.103249+00:00', NULL, NULL, 'review', '{"body": "안녕하세요"}', '"reject"', NULL, 'answer');
INSERT INTO public.hitl_decisions VALUES (4, '대기', '2b6deab68d79eeaf2ba200c1df4dad08', NULL, '2026-12-29T03:47:33.116449+00:00', 'jun', 'test-issuer', 'review', '{"body": "안녕하세요"}', '"approve"', NULL, 'vote');
INSERT INTO public.hitl_effects VALUES ('sent', 0, 'started', '2026-12-29T03:47:33.125579+00:00', 'null', NULL, '');
INSERT INTO public.hitl_effects VALUES ('sent', 1, 'done', '2026-12-29T03:47:33.128258+00:00', '{"receipt": 7}', NULL, '');
INSERT INTO public.hitl_effects VALUES ('settled', 0, 'started', '2026-12-29T03:47:33.131075+00:00', 'null', NULL, '');
INSERT INTO public.hitl_effects VALUES ('doubtful', 0, 'started', '2026-12-29T03:47:33.138649+00:00', 'null', NULL, '');
INSERT INTO public.hitl_effects VALUES ('settled', 1, 'done', '2026-12-29T03:47:33.141882+00:00', 'null', 'jun', 'seen');
INSERT INTO public.hitl_format VALUES (2);
INSERT INTO public.hitl_open VALUES ('대기', '1f2033a9-4180-6d05-8000-af3c7d8148ba');
INSERT INTO public.hitl_open VALUES ('crashed', '1f2033a9-41df-6187-8000-441517eb11d5');
SELECT pg_catalog.setval('public.hitl_decisions_id_seq', 4, true);
ALTER TABLE ONLY public.checkpoint_blobs
    ADD CONSTRAINT checkpoint_blobs_pkey PRIMARY KEY (thread_id, checkpoint_ns, channel, version);
ALTER TABLE ONLY public.checkpoint_migrations
    ADD CONSTRAINT checkpoint_migrations_pkey PRIMARY KEY (v);
ALTER TABLE ONLY public.checkpoint_writes
    ADD CONSTRAINT checkpoint_writes_pkey PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id, task_id, idx);
ALTER TABLE ONLY public.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id);
ALTER TABLE ONLY public.hitl_decisions
    ADD CONSTRAINT hitl_decisions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.hitl_decisions
    ADD CONSTRAINT hitl_decisions_thread_id_interrupt_id_binds_key UNIQUE (thread_id, interrupt_id, binds);
ALTER TABLE ONLY public.hitl_effects
    ADD CONSTRAINT hitl_effects_pkey PRIMARY KEY (key, step);
ALTER TABLE ONLY public.hitl_open
    ADD CONSTRAINT hitl_open_pkey PRIMARY KEY (thread_id);
CREATE INDEX checkpoint_blobs_thread_id_idx ON public.checkpoint_blobs USING btree (thread_id);
CREATE INDEX checkpoint_writes_thread_id_idx ON public.checkpoint_writes USING btree (thread_id);
CREATE INDEX checkpoints_thread_id_idx ON public.checkpoints USING btree (thread_id);
CREATE TRIGGER hitl_paused AFTER INSERT OR UPDATE ON public.checkpoint_writes FOR EACH ROW WHEN (((new.channel = '__interrupt__'::text) AND (new.checkpoint_ns = ''::text))) EXECUTE FUNCTION public.hitl_paused();
