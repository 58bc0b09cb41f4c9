-- A format 1 store, dumped by pg_dump. It is frozen: later releases must open it as it is.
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
    refusal text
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
ALTER TABLE ONLY public.hitl_decisions ALTER COLUMN id SET DEFAULT nextval('public.hitl_decisions_id_seq'::regclass);
INSERT INTO public.checkpoint_blobs VALUES ('done', '', '__start__', '00000000000000000000000000000001.0.5491335741936877', 'msgpack', '\x81a36c6f6790');
INSERT INTO public.checkpoint_blobs VALUES ('done', '', 'log', '00000000000000000000000000000002.0.5494405408567444', 'msgpack', '\x90');
INSERT INTO public.checkpoint_blobs VALUES ('대기', '', '__start__', '00000000000000000000000000000001.0.20103876744155869', 'msgpack', '\x81a36c6f6790');
INSERT INTO public.checkpoint_blobs VALUES ('대기', '', 'log', '00000000000000000000000000000002.0.3851972609766954', 'msgpack', '\x90');
INSERT INTO public.checkpoint_blobs VALUES ('crashed', '', '__start__', '00000000000000000000000000000001.0.6631669264357707', 'msgpack', '\x81a36c6f6790');
INSERT INTO public.checkpoint_blobs VALUES ('crashed', '', 'log', '00000000000000000000000000000002.0.46078222428655213', 'msgpack', '\x90');
INSERT INTO public.checkpoint_blobs VALUES ('done', '', 'log', '00000000000000000000000000000003.0.5864944973024521', 'msgpack', '\x91a7617070726f7665');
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
INSERT INTO public.checkpoint_writes VALUES ('done', '', '1f200bbc-9ebf-66e1-bfff-65f41d4b0252', 'b758e62f-b3f3-bbe3-fe2d-4913521e0aba', 0, 'log', 'msgpack', '\x90', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('done', '', '1f200bbc-9ebf-66e1-bfff-65f41d4b0252', 'b758e62f-b3f3-bbe3-fe2d-4913521e0aba', 1, 'branch:to:review', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('done', '', '1f200bbc-9ec6-6ad3-8000-eb8959830f7d', '8b0fdcc6-ea07-a371-9657-53719b8174bd', -3, '__interrupt__', 'msgpack', '\x91c78f0293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a4626f6479afec9588eb8595ed9598ec84b8ec9a94a26964d9206637663934333463313161623537316464633231366439343635633439333534af726573706f6e73655f736368656d6182a4656e756d92a7617070726f7665a672656a656374a474797065a6737472696e67', '~__pregel_pull, review');
INSERT INTO public.checkpoint_writes VALUES ('대기', '', '1f200bbc-9ee3-69f1-bfff-79aed02b32c8', 'fdb43164-f80b-3786-c252-48acb7a2bce5', 0, 'log', 'msgpack', '\x90', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('대기', '', '1f200bbc-9ee3-69f1-bfff-79aed02b32c8', 'fdb43164-f80b-3786-c252-48acb7a2bce5', 1, 'branch:to:review', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('대기', '', '1f200bbc-9eec-6b2d-8000-bd031e1e1775', '47ffa212-7873-b051-fdfe-fae039dac318', -3, '__interrupt__', 'msgpack', '\x91c78f0293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a4626f6479afec9588eb8595ed9598ec84b8ec9a94a26964d9203434616632346561663764356133396465376137323463343233336633383139af726573706f6e73655f736368656d6182a4656e756d92a7617070726f7665a672656a656374a474797065a6737472696e67', '~__pregel_pull, review');
INSERT INTO public.checkpoint_writes VALUES ('crashed', '', '1f200bbc-9f07-6064-bfff-b2d3fcdced95', 'f227d200-87e9-611c-7234-4be4ece15f88', 0, 'log', 'msgpack', '\x90', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('crashed', '', '1f200bbc-9f07-6064-bfff-b2d3fcdced95', 'f227d200-87e9-611c-7234-4be4ece15f88', 1, 'branch:to:review', 'null', '\x', '~__pregel_pull, __start__');
INSERT INTO public.checkpoint_writes VALUES ('crashed', '', '1f200bbc-9f0d-6878-8000-a12fe541473e', '5384ab5c-5842-a37a-f471-61f58c6c1726', -3, '__interrupt__', 'msgpack', '\x91c78f0293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756581a4626f6479afec9588eb8595ed9598ec84b8ec9a94a26964d9206133313132666134653563656335306661396130356633346134326238613430af726573706f6e73655f736368656d6182a4656e756d92a7617070726f7665a672656a656374a474797065a6737472696e67', '~__pregel_pull, review');
INSERT INTO public.checkpoint_writes VALUES ('done', '', '1f200bbc-9ec6-6ad3-8000-eb8959830f7d', '8b0fdcc6-ea07-a371-9657-53719b8174bd', -1, '__error__', 'msgpack', '\xd9e8312076616c69646174696f6e206572726f7220666f72206c69746572616c5b27617070726f7665272c2772656a656374275d0a2020496e7075742073686f756c642062652027617070726f766527206f72202772656a65637427205b747970653d6c69746572616c5f6572726f722c20696e7075745f76616c75653d276170726f7665272c20696e7075745f747970653d7374725d0a20202020466f72206675727468657220696e666f726d6174696f6e2076697369742068747470733a2f2f6572726f72732e707964616e7469632e6465762f322e31342f762f6c69746572616c5f6572726f72', '~__pregel_pull, review');
INSERT INTO public.checkpoint_writes VALUES ('done', '', '1f200bbc-9ec6-6ad3-8000-eb8959830f7d', '8b0fdcc6-ea07-a371-9657-53719b8174bd', -4, '__resume__', 'msgpack', '\x91a7617070726f7665', '~__pregel_pull, review');
INSERT INTO public.checkpoint_writes VALUES ('done', '', '1f200bbc-9ec6-6ad3-8000-eb8959830f7d', '8b0fdcc6-ea07-a371-9657-53719b8174bd', 1, 'log', 'msgpack', '\x91a7617070726f7665', '~__pregel_pull, review');
INSERT INTO public.checkpoints VALUES ('done', '', '1f200bbc-9ebf-66e1-bfff-65f41d4b0252', NULL, NULL, '{"v": 4, "id": "1f200bbc-9ebf-66e1-bfff-65f41d4b0252", "ts": "2026-12-25T23:34:54.847541+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.5491335741936877"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('done', '', '1f200bbc-9ec6-6ad3-8000-eb8959830f7d', '1f200bbc-9ebf-66e1-bfff-65f41d4b0252', NULL, '{"v": 4, "id": "1f200bbc-9ec6-6ad3-8000-eb8959830f7d", "ts": "2026-12-25T23:34:54.850465+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.5491335741936877"}}, "channel_values": {"branch:to:review": null}, "channel_versions": {"log": "00000000000000000000000000000002.0.5494405408567444", "__start__": "00000000000000000000000000000002.0.5494405408567444", "branch:to:review": "00000000000000000000000000000002.0.5494405408567444"}, "updated_channels": ["branch:to:review", "log"]}', '{"step": 0, "source": "loop", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('대기', '', '1f200bbc-9ee3-69f1-bfff-79aed02b32c8', NULL, NULL, '{"v": 4, "id": "1f200bbc-9ee3-69f1-bfff-79aed02b32c8", "ts": "2026-12-25T23:34:54.862360+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.20103876744155869"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('대기', '', '1f200bbc-9eec-6b2d-8000-bd031e1e1775', '1f200bbc-9ee3-69f1-bfff-79aed02b32c8', NULL, '{"v": 4, "id": "1f200bbc-9eec-6b2d-8000-bd031e1e1775", "ts": "2026-12-25T23:34:54.866059+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.20103876744155869"}}, "channel_values": {"branch:to:review": null}, "channel_versions": {"log": "00000000000000000000000000000002.0.3851972609766954", "__start__": "00000000000000000000000000000002.0.3851972609766954", "branch:to:review": "00000000000000000000000000000002.0.3851972609766954"}, "updated_channels": ["branch:to:review", "log"]}', '{"step": 0, "source": "loop", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('crashed', '', '1f200bbc-9f07-6064-bfff-b2d3fcdced95', NULL, NULL, '{"v": 4, "id": "1f200bbc-9f07-6064-bfff-b2d3fcdced95", "ts": "2026-12-25T23:34:54.876866+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.6631669264357707"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('crashed', '', '1f200bbc-9f0d-6878-8000-a12fe541473e', '1f200bbc-9f07-6064-bfff-b2d3fcdced95', NULL, '{"v": 4, "id": "1f200bbc-9f0d-6878-8000-a12fe541473e", "ts": "2026-12-25T23:34:54.879518+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.6631669264357707"}}, "channel_values": {"branch:to:review": null}, "channel_versions": {"log": "00000000000000000000000000000002.0.46078222428655213", "__start__": "00000000000000000000000000000002.0.46078222428655213", "branch:to:review": "00000000000000000000000000000002.0.46078222428655213"}, "updated_channels": ["branch:to:review", "log"]}', '{"step": 0, "source": "loop", "parents": {}}');
INSERT INTO public.checkpoints VALUES ('done', '', '1f200bbc-9fa8-647e-8001-b65b7c296185', '1f200bbc-9ec6-6ad3-8000-eb8959830f7d', NULL, '{"v": 4, "id": "1f200bbc-9fa8-647e-8001-b65b7c296185", "ts": "2026-12-25T23:34:54.942902+00:00", "versions_seen": {"review": {"branch:to:review": "00000000000000000000000000000002.0.5494405408567444"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.5491335741936877"}, "__interrupt__": {"log": "00000000000000000000000000000002.0.5494405408567444", "__start__": "00000000000000000000000000000002.0.5494405408567444", "branch:to:review": "00000000000000000000000000000002.0.5494405408567444"}}, "channel_values": {}, "channel_versions": {"log": "00000000000000000000000000000003.0.5864944973024521", "__start__": "00000000000000000000000000000002.0.5494405408567444", "branch:to:review": "00000000000000000000000000000003.0.5864944973024521"}, "updated_channels": ["log"]}', '{"step": 1, "source": "loop", "parents": {}}');
INSERT INTO public.hitl_decisions VALUES (1, 'done', 'f7f9434c11ab571ddc216d9465c49354', NULL, '2026-12-25T23:34:54.899873+00:00', NULL, NULL, 'review', '{"body": "안녕하세요"}', '"aprove"', 'The answer is not valid, and the question is still open. answer: Input should be ''approve'' or ''reject''');
INSERT INTO public.hitl_decisions VALUES (2, 'done', 'f7f9434c11ab571ddc216d9465c49354', 1, '2026-12-25T23:34:54.934577+00:00', '민지', 'test-issuer', 'review', '{"body": "안녕하세요"}', '"approve"', NULL);
INSERT INTO public.hitl_decisions VALUES (3, 'crashed', 'a3112fa4e5cec50fa9a05f34a42b8a40', 1, '2026-12-25T23:34:54.960258+00:00', NULL, NULL, 'review', '{"body": "안녕하세요"}', '"reject"', NULL);
INSERT INTO public.hitl_effects VALUES ('sent', 0, 'started', '2026-12-25T23:34:54.966683+00:00', 'null', NULL, '');
INSERT INTO public.hitl_effects VALUES ('sent', 1, 'done', '2026-12-25T23:34:54.970380+00:00', '{"receipt": 7}', NULL, '');
INSERT INTO public.hitl_effects VALUES ('settled', 0, 'started', '2026-12-25T23:34:54.976144+00:00', 'null', NULL, '');
INSERT INTO public.hitl_effects VALUES ('doubtful', 0, 'started', '2026-12-25T23:34:54.982372+00:00', 'null', NULL, '');
INSERT INTO public.hitl_effects VALUES ('settled', 1, 'done', '2026-12-25T23:34:54.992965+00:00', 'null', 'jun', 'seen');
INSERT INTO public.hitl_format VALUES (1);
SELECT pg_catalog.setval('public.hitl_decisions_id_seq', 3, true);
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
CREATE INDEX checkpoint_blobs_thread_id_idx ON public.checkpoint_blobs USING btree (thread_id);
CREATE INDEX checkpoint_writes_thread_id_idx ON public.checkpoint_writes USING btree (thread_id);
CREATE INDEX checkpoints_thread_id_idx ON public.checkpoints USING btree (thread_id);
