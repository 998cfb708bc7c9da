SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
CREATE SCHEMA tillerkit;
CREATE FUNCTION tillerkit.append_events(_thread text, _expected integer, _version integer, _id uuid, _events text, _holder bigint, _serial bigint, _head text, _status text, _owner text, _parent text, _updated_at double precision) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
    begin
      perform pg_advisory_xact_lock(hashtextextended('tillerkit ' || _thread, 0));
      -- The same append again, after its reply was lost.
      if exists (select from "tillerkit".appends where thread = _thread and version = _version and id = _id) then
        return true;
      end if;
      if _serial is null then
        if exists (select from "tillerkit".claims where thread = _thread and holder <> _holder and "tillerkit".is_alive(holder)) then
          return false;
        end if;
      elsif not exists (select from "tillerkit".claims where thread = _thread and holder = _holder and serial = _serial) then
        return false;
      end if;
      if _expected <> coalesce((select version from "tillerkit".appends where thread = _thread order by version desc limit 1), 0)
        then return false;
      end if;
      if _version > _expected then insert into "tillerkit".appends values (_thread, _version, _id, _events); end if;
      if _head is not null then
        insert into "tillerkit".threads values (_thread, _status, _owner, _parent, _updated_at, _head) on conflict (id) do update
          set status = _status, owner = _owner, parent = _parent, updated_at = _updated_at, head = _head;
      end if;
      return true;
    end $$;
CREATE FUNCTION tillerkit.claim_thread(_thread text, _holder bigint, _serial bigint) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
    begin
      perform pg_advisory_xact_lock(hashtextextended('tillerkit ' || _thread, 0));
      insert into "tillerkit".claims as old values (_thread, _holder, _serial)
        on conflict (thread) do update set holder = _holder, serial = _serial
        where case when old.holder = _holder then old.serial <= _serial else not "tillerkit".is_alive(old.holder) end;
      return found;
    end $$;
CREATE FUNCTION tillerkit.delete_thread(_thread text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    begin
      perform pg_advisory_xact_lock(hashtextextended('tillerkit ' || _thread, 0));
      delete from "tillerkit".appends where thread = _thread;
      delete from "tillerkit".threads where id = _thread;
    end $$;
CREATE FUNCTION tillerkit.is_alive(_holder bigint) RETURNS boolean
    LANGUAGE sql
    AS $$
      select exists (select from "tillerkit".holders where id = _holder and case
        when renewed_at < pg_postmaster_start_time() then pg_postmaster_start_time() + lease > clock_timestamp()
        else renewed_at + lease > clock_timestamp() and not pg_try_advisory_xact_lock_shared(_holder) end)
    $$;
CREATE TABLE tillerkit.appends (
    thread text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    id uuid NOT NULL,
    events text NOT NULL
);
CREATE TABLE tillerkit.claims (
    thread text NOT NULL COLLATE pg_catalog."C",
    holder bigint NOT NULL,
    serial bigint NOT NULL
);
CREATE TABLE tillerkit.holders (
    id bigint NOT NULL,
    renewed_at timestamp with time zone NOT NULL,
    lease interval NOT NULL
);
CREATE TABLE tillerkit.threads (
    id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    owner text,
    parent text,
    updated_at double precision NOT NULL,
    head text NOT NULL
);
CREATE TABLE tillerkit.threads_format (
    format integer
);
INSERT INTO tillerkit.appends VALUES ('finished', 2, '4cd7d7ea-b27d-4e80-8b58-6022f05cc911', '[{"v":1,"type":"run.started","runId":"6426bb0e-c5d9-41ea-a230-6d755ea6c85a","at":1799075355675,"agent":"agent","identity":{"user":"user-1"}},{"v":1,"type":"turn.started","messages":[{"role":"user","content":[{"type":"text","text":"Pay"}]}]}]');
INSERT INTO tillerkit.appends VALUES ('finished', 7, 'f7c8e919-fa7c-43f6-99a5-aef1b34f4576', '[{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":[[["otel",-1],["logger",0],["truncate",1],["redact",2],["budget",3],["loop",4],["retry",5],["",6]]]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":[{"kind":"model","name":"scripted","tools":6,"sent":{"system":"1yz14zp1wyes0h","tools":"0mapy3i1hqbflw"}}]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":["-read_result: Reads a page of a tool result that was too long to show, or searches it.","-read_untrusted_result: Reads a page of a tool result that was too long to show, or searches it.",{"direction":"in","field":"tools","summary":"hid 2 tools: read_result, read_untrusted_result","tokens":-409,"marks":["1jqqbfi1betsg7"],"hidden":["read_result","read_untrusted_result"],"lines":[2,3]}]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":[0,1,"-m0",319,[1,13,2,8,3,11,4,20,5,10,6,5,7,2,8,44,9,8,12,11,14,1],1,{"changes":[[2,4]]}]},{"v":1,"type":"model.responded","message":{"role":"assistant","content":[{"type":"tool-call","id":"call_0","name":"pay","args":{"cents":500}}]}}]');
INSERT INTO tillerkit.appends VALUES ('finished', 9, 'be4484bf-cb1f-43a0-a1ff-7cfc31906473', '[{"v":1,"type":"state.recorded","slice":"budget","event":{"turn":"6426bb0e-c5d9-41ea-a230-6d755ea6c85a","call":"call_0"}},{"v":1,"type":"tool.started","key":"6426bb0e-c5d9-41ea-a230-6d755ea6c85a-0","effect":"write"}]');
INSERT INTO tillerkit.appends VALUES ('finished', 13, '1ff31c2d-6092-4eac-a2f1-8cff0aa1acba', '[{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":[[["otel",-1],["logger",0],["truncate",1],["redact",2],["taint",3],["approval",4],["budget",5],["quota",6],["breaker",7],["retry",8],["timeout",9],["clarification",10],["",11]]]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":[{"kind":"tool","name":"pay"}]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":[5,6,"-0",1136,[1,11,2,6,3,4,4,18,5,10,6,4,7,10,8,1,9,7,10,1,11,14,12,5,13,158,15,13,16,2,17,15,20,1,21,4,22,4,23,4,24,45],0]},{"v":1,"type":"tool.finished","key":"6426bb0e-c5d9-41ea-a230-6d755ea6c85a-0","result":{"status":"ok","value":"ok"}}]');
INSERT INTO tillerkit.appends VALUES ('finished', 15, 'c14ac834-fac5-4f8d-bc76-3f35beaf571d', '[{"v":1,"type":"state.recorded","slice":"explain/1","event":[0,1,"-m1",1594,[1,1,2,1,3,3,4,1,5,10,7,1,8,1389,9,2,12,26,14,1],3,{"changes":[[2,4]]}]},{"v":1,"type":"model.responded","message":{"role":"assistant","content":[{"type":"text","text":"Done."}]}}]');
INSERT INTO tillerkit.appends VALUES ('finished', 16, '3b0ac6a4-8c91-4ce7-9a83-8b6ecc3b23c2', '[{"v":1,"type":"run.ended","runId":"6426bb0e-c5d9-41ea-a230-6d755ea6c85a","at":1799075355708,"status":"done","usage":{"input":0,"output":0}}]');
INSERT INTO tillerkit.appends VALUES ('paused', 2, 'ca44e75e-5ab2-483d-a5d9-0c18d78af1e1', '[{"v":1,"type":"run.started","runId":"f8210dd7-845d-41ff-9000-2c91f4e01a01","at":1799075355711,"agent":"agent","identity":{"user":"user-1"}},{"v":1,"type":"turn.started","messages":[{"role":"user","content":[{"type":"text","text":"Send the receipt"}]}]}]');
INSERT INTO tillerkit.appends VALUES ('paused', 7, '09d8ebb9-4c1e-441e-9bb5-6ae11f1cf092', '[{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":[[["otel",-1],["logger",0],["truncate",1],["redact",2],["budget",3],["loop",4],["retry",5],["",6]]]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":[{"kind":"model","name":"scripted","tools":6,"sent":{"system":"1yz14zp1wyes0h","tools":"0mapy3i1hqbflw"}}]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":["-read_result: Reads a page of a tool result that was too long to show, or searches it.","-read_untrusted_result: Reads a page of a tool result that was too long to show, or searches it.",{"direction":"in","field":"tools","summary":"hid 2 tools: read_result, read_untrusted_result","tokens":-409,"marks":["1jqqbfi1betsg7"],"hidden":["read_result","read_untrusted_result"],"lines":[2,3]}]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":[0,1,"-m0",73,[1,1,2,1,3,2,4,2,5,2,8,5,9,1],1,{"changes":[[2,4]]}]},{"v":1,"type":"model.responded","message":{"role":"assistant","content":[{"type":"tool-call","id":"call_0","name":"find_email","args":{}}]}}]');
INSERT INTO tillerkit.appends VALUES ('paused', 14, '7b162ef7-d4d4-439b-a591-3318f5e4dda9', '[{"v":1,"type":"state.recorded","slice":"budget","event":{"turn":"f8210dd7-845d-41ff-9000-2c91f4e01a01","call":"call_0"}},{"v":1,"type":"state.recorded","slice":"redact","event":{"v":1,"user":"user-1","iv":"tah0TGQhANc1XkYr","sealed":"7a/X2I9H+Rtrq6G+eWe9s+LY1uABQyoYWbloOi4e/oAOVqyLBRjWyZakk4o9q2X8h4KK+mU7WwCzvdWi1tkcPGju9HVxpd9MR3gJBHY00WKYfkrFC54M3VsjjX4="}},{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":[[["otel",-1],["logger",0],["truncate",1],["redact",2],["taint",3],["approval",4],["budget",5],["quota",6],["breaker",7],["retry",8],["timeout",9],["clarification",10],["",11]]]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":[{"kind":"tool","name":"find_email"}]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":["-[not stored]","+ \"email\": \"[EMAIL#zzkhhrgztt]\"",{"direction":"out","field":"result","summary":"replaced sensitive text in the result","tokens":2,"lines":[7,8]}]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":[5,6,"-0",221,[2,1,3,1,4,3,6,1,7,2,8,1,11,4,13,9,15,1,17,1,22,484,23,13,24,12],0,{"changes":[[3,9]]}]},{"v":1,"type":"tool.finished","key":"f8210dd7-845d-41ff-9000-2c91f4e01a01-0","result":{"status":"ok","value":{"email":"[EMAIL#zzkhhrgztt]"}}}]');
INSERT INTO tillerkit.appends VALUES ('paused', 16, '02d8f72e-48f9-4542-b4d9-251e9032870f', '[{"v":1,"type":"state.recorded","slice":"explain/1","event":[0,1,"-m1",982,[1,1,2,1,3,1,4,1,5,2,8,9,9,1,12,1,14,1],3,{"changes":[[2,4]]}]},{"v":1,"type":"model.responded","message":{"role":"assistant","content":[{"type":"tool-call","id":"call_1","name":"send","args":{"to":"[EMAIL#zzkhhrgztt]"}}]}}]');
INSERT INTO tillerkit.appends VALUES ('paused', 21, '30db442f-6cd7-42bb-9bc2-3f908ee0ca23', '[{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":[[["otel",-1],["logger",0],["truncate",1],["redact",2],["taint",3],["approval",4]]]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":[{"kind":"tool","name":"send"}]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":["- \"to\": \"[EMAIL#zzkhhrgztt]\"","+[not stored]",{"direction":"in","field":"args","summary":"restored sensitive text in the args","tokens":0,"lines":[12,13]}]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":[10,11,"-1",1069,[2,1,3,1,4,59,5,2,6,22,7,2,8,8,9,1,10,7],0,{"decidedBy":{"layer":"approval","how":"paused"},"outcome":"paused","changes":[[3,14]]}]},{"v":1,"type":"tool.paused","key":"f8210dd7-845d-41ff-9000-2c91f4e01a01-1","pending":[{"id":"f8210dd7-845d-41ff-9000-2c91f4e01a01-1-1afvzkv025tduw","tool":"send","args":{"to":"[EMAIL#zzkhhrgztt]"},"request":{"type":"approval","reason":"send needs approval."},"key":"f8210dd7-845d-41ff-9000-2c91f4e01a01-1","topic":"approval"}]}]');
INSERT INTO tillerkit.appends VALUES ('paused', 22, '2d101db4-f91e-4478-ba5b-0b4fb3e681dd', '[{"v":1,"type":"run.ended","runId":"f8210dd7-845d-41ff-9000-2c91f4e01a01","at":1799075355724,"status":"paused","usage":{"input":0,"output":0}}]');
INSERT INTO tillerkit.appends VALUES ('rewound', 2, 'ab2f6479-bbdf-419b-b6ba-c4a3096e3358', '[{"v":1,"type":"run.started","runId":"99c85770-c116-472c-89f0-a388a5819a7c","at":1799075355726,"agent":"agent","identity":{"user":"user-1"}},{"v":1,"type":"turn.started","messages":[{"role":"user","content":[{"type":"text","text":"One"}]}]}]');
INSERT INTO tillerkit.appends VALUES ('rewound', 7, '43b48b86-bbb4-4b30-ad15-97fbc77f590f', '[{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":[[["otel",-1],["logger",0],["truncate",1],["redact",2],["budget",3],["loop",4],["retry",5],["",6]]]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":[{"kind":"model","name":"scripted","tools":6,"sent":{"system":"1yz14zp1wyes0h","tools":"0mapy3i1hqbflw"}}]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":["-read_result: Reads a page of a tool result that was too long to show, or searches it.","-read_untrusted_result: Reads a page of a tool result that was too long to show, or searches it.",{"direction":"in","field":"tools","summary":"hid 2 tools: read_result, read_untrusted_result","tokens":-409,"marks":["1jqqbfi1betsg7"],"hidden":["read_result","read_untrusted_result"],"lines":[2,3]}]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":[0,1,"-m0",60,[2,1,3,1,4,2,6,1,8,228,9,1,12,2],1,{"changes":[[2,4]]}]},{"v":1,"type":"model.responded","message":{"role":"assistant","content":[{"type":"text","text":"You said: One"}]}}]');
INSERT INTO tillerkit.appends VALUES ('rewound', 8, '0db8dbd0-5c22-4fa1-a9a9-a0e424229984', '[{"v":1,"type":"run.ended","runId":"99c85770-c116-472c-89f0-a388a5819a7c","at":1799075355730,"status":"done","usage":{"input":0,"output":0}}]');
INSERT INTO tillerkit.appends VALUES ('rewound', 10, 'c2d49ee5-1d9b-4c1c-8816-a2b94b570255', '[{"v":1,"type":"run.started","runId":"59ad3743-93b5-4e04-ad3e-b3c45b85bfa2","at":1799075355732,"agent":"agent","identity":{"user":"user-1"}},{"v":1,"type":"turn.started","messages":[{"role":"user","content":[{"type":"text","text":"Two"}]}]}]');
INSERT INTO tillerkit.appends VALUES ('rewound', 12, 'c169ff01-54c1-4d7a-bdbe-ce1b85a90fb0', '[{"v":1,"type":"state.recorded","slice":"explain/1","event":[0,1,"-m0",96,[1,1,3,1,4,2,5,1,8,13,12,2],3,{"changes":[[2,4]]}]},{"v":1,"type":"model.responded","message":{"role":"assistant","content":[{"type":"text","text":"You said: Two"}]}}]');
INSERT INTO tillerkit.appends VALUES ('rewound', 13, 'e3989cef-ac1a-4806-bfc3-9d93c81529f6', '[{"v":1,"type":"run.ended","runId":"59ad3743-93b5-4e04-ad3e-b3c45b85bfa2","at":1799075355735,"status":"done","usage":{"input":0,"output":0}}]');
INSERT INTO tillerkit.appends VALUES ('rewound', 15, 'b7af687a-460f-4feb-bae0-549dc62e7b28', '[{"v":1,"type":"rewound","to":8},{"v":1,"type":"branched","at":1799075355738,"from":"rewound"}]');
INSERT INTO tillerkit.appends VALUES ('cut-off', 2, 'cd3ff790-dfd1-450e-b4ea-af04feb14829', '[{"v":1,"type":"run.started","runId":"1fd358fe-e55a-4f50-8f62-3b9480a0c223","at":1799075355740,"agent":"agent","identity":{"user":"user-1"}},{"v":1,"type":"turn.started","messages":[{"role":"user","content":[{"type":"text","text":"Pay"}]}]}]');
INSERT INTO tillerkit.appends VALUES ('cut-off', 7, '855abfb5-c4d6-4a03-95e8-65280186f3df', '[{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":[[["otel",-1],["logger",0],["truncate",1],["redact",2],["budget",3],["loop",4],["retry",5],["",6]]]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":[{"kind":"model","name":"scripted","tools":6,"sent":{"system":"1yz14zp1wyes0h","tools":"0mapy3i1hqbflw"}}]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":{"define":["-read_result: Reads a page of a tool result that was too long to show, or searches it.","-read_untrusted_result: Reads a page of a tool result that was too long to show, or searches it.",{"direction":"in","field":"tools","summary":"hid 2 tools: read_result, read_untrusted_result","tokens":-409,"marks":["1jqqbfi1betsg7"],"hidden":["read_result","read_untrusted_result"],"lines":[2,3]}]}},{"v":1,"type":"state.recorded","slice":"explain/1","event":[0,1,"-m0",122,[1,1,2,100,3,2,4,4,5,9,8,6,12,1],1,{"changes":[[2,4]]}]},{"v":1,"type":"model.responded","message":{"role":"assistant","content":[{"type":"tool-call","id":"call_0","name":"pay","args":{"cents":500}}]}}]');
INSERT INTO tillerkit.appends VALUES ('cut-off', 9, 'e6a7ef10-1083-461d-9fbe-8e1ab5c47774', '[{"v":1,"type":"state.recorded","slice":"budget","event":{"turn":"1fd358fe-e55a-4f50-8f62-3b9480a0c223","call":"call_0"}},{"v":1,"type":"tool.started","key":"1fd358fe-e55a-4f50-8f62-3b9480a0c223-0","effect":"write"}]');
INSERT INTO tillerkit.threads VALUES ('finished', 'done', 'user-1', NULL, 1799075355708, '{"status":"done","updatedAt":1799075355708,"user":"user-1","threadId":"finished"}');
INSERT INTO tillerkit.threads VALUES ('paused', 'paused', 'user-1', NULL, 1799075355724, '{"status":"paused","updatedAt":1799075355724,"user":"user-1","threadId":"paused"}');
INSERT INTO tillerkit.threads VALUES ('rewound', 'idle', 'user-1', NULL, 1799075355738, '{"status":"idle","updatedAt":1799075355738,"user":"user-1","threadId":"rewound"}');
INSERT INTO tillerkit.threads VALUES ('cut-off', 'running', 'user-1', NULL, 1799075355740, '{"status":"running","updatedAt":1799075355740,"user":"user-1","threadId":"cut-off"}');
INSERT INTO tillerkit.threads_format VALUES (1);
ALTER TABLE ONLY tillerkit.appends
    ADD CONSTRAINT appends_pkey PRIMARY KEY (thread, version);
ALTER TABLE ONLY tillerkit.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (thread);
ALTER TABLE ONLY tillerkit.holders
    ADD CONSTRAINT holders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tillerkit.threads
    ADD CONSTRAINT threads_pkey PRIMARY KEY (id);
CREATE INDEX threads_left_updated_at_idx ON tillerkit.threads USING btree ("left"(owner, 200), updated_at);
CREATE INDEX threads_parent_idx ON tillerkit.threads USING btree (parent) WHERE (parent IS NOT NULL);
CREATE INDEX threads_status_updated_at_idx ON tillerkit.threads USING btree (status, updated_at);
CREATE INDEX threads_updated_at_idx ON tillerkit.threads USING btree (updated_at);
