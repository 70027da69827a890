openapi: 3.1.0
info:
  title: Alicorn
  version: "1"
  description: >-
    Alicorn's own routes. Those that it shares with YuniKorn, under /ws/v1/, are described in docs/rest.md. A field that
    is not required is left out when it is empty. Later releases may add fields, causes and outlooks. Any route may
    also answer 429 or 503, with an Error and Retry-After, past the limits in docs/rest.md, and 401 or 403 to a caller
    who may not use it. A tenant is shown only the namespaces in which they may list pods: see docs/access.md.
paths:
  /api/v1/explain/pods/{namespace}/{name}:
    get:
      operationId: explainPod
      summary: Why a pod waits, and what would let it run
      parameters:
        - {name: namespace, in: path, required: true, schema: {type: string}}
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The verdict that the scheduler would reach now.
          content: {application/json: {schema: {$ref: "#/components/schemas/PodExplanation"}}}
        "404": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/explain/applications/{id}:
    get:
      operationId: explainApplication
      summary: Why an application's pods wait, or why it was rejected
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}, description: It may hold a slash.}
      responses:
        "200":
          description: One explanation for each kind of waiting pod.
          content: {application/json: {schema: {$ref: "#/components/schemas/ApplicationExplanation"}}}
        "404": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/usage:
    get:
      operationId: getUsage
      summary: Resource-seconds by queue, namespace or user, running pods included
      parameters:
        - {name: by, in: query, schema: {enum: [queue, namespace, user], default: queue}}
        - {name: from, in: query, schema: {type: string, format: date}, description: "The first day, in UTC."}
        - {name: to, in: query, schema: {type: string, format: date}, description: "The day after the last."}
        - {name: format, in: query, schema: {enum: [json, csv], default: json}}
      responses:
        "200":
          description: The usage, and the period that it covers.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Usage"}}
            text/csv: {schema: {type: string, description: "What `alicorn usage -o csv` prints."}}
        "400": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/viewer:
    get:
      operationId: getViewer
      summary: Who asks, and what they may see
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Viewer"}}}
  /api/v1/routes:
    get:
      operationId: listRoutes
      summary: Every route, with what a caller must be to use it
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/RouteList"}}}
  /api/v1/overview:
    get:
      operationId: getOverview
      summary: The whole cluster in numbers
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Overview"}}}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/queues:
    get:
      operationId: listQueues
      summary: The queue tree, each parent followed by its children
      parameters:
        - {$ref: "#/components/parameters/Search"}
        - {$ref: "#/components/parameters/Offset"}
        - {$ref: "#/components/parameters/Limit"}
        - {name: under, in: query, schema: {type: string}, description: "Only this queue and those below it."}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/QueuePage"}}}
        "400": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/queues/{path}:
    get:
      operationId: getQueue
      summary: One queue, with its settings
      parameters:
        - {name: path, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/QueueDetail"}}}
        "404": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/applications:
    get:
      operationId: listApplications
      summary: Live, finished and rejected applications, and those whose pods await admission
      description: >-
        The search also matches `namespace/ID`, the outcome, and `namespace/name` of each pod that the application still
        lists. The status `failed` includes the outcomes Failed, OOMKilled and GangFailed.
      parameters:
        - {$ref: "#/components/parameters/Search"}
        - {$ref: "#/components/parameters/Offset"}
        - {$ref: "#/components/parameters/Limit"}
        - {name: status, in: query, schema: {enum: [live, waiting, finished, failed, rejected]}}
        - {name: outcome, in: query, schema: {$ref: "#/components/schemas/Outcome"}}
        - {name: cause, in: query, schema: {$ref: "#/components/schemas/Cause"}, description: "A pod of it waits for this."}
        - {name: runs, in: query, schema: {enum: [latest, all], default: latest}, description: "Of each ID."}
        - {name: kind, in: query, schema: {enum: [pod-group]}}
        - {name: queue, in: query, schema: {type: string}, description: "Only those in this queue or below it."}
        - {name: user, in: query, schema: {type: string}}
        - {name: group, in: query, schema: {type: string}}
        - {name: sort, in: query, schema: {enum: [newest, oldest, id, waiting, running, start], default: newest}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/ApplicationPage"}}}
        "400": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/applications/{id}:
    get:
      operationId: getApplication
      summary: One application
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/ApplicationDetail"}}}
        "404": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/pods:
    get:
      operationId: listPods
      summary: The pods of an application or on a node, those that wait first
      parameters:
        - {$ref: "#/components/parameters/Search"}
        - {$ref: "#/components/parameters/Offset"}
        - {$ref: "#/components/parameters/Limit"}
        - {name: application, in: query, schema: {type: string}}
        - {name: node, in: query, schema: {type: string}}
        - {name: state, in: query, schema: {$ref: "#/components/schemas/PodState"}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/PodPage"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/nodes:
    get:
      operationId: listNodes
      summary: Nodes. The search also finds a state, a whole label as key=value, and a pod or an application by its whole name.
      parameters:
        - {name: application, in: query, schema: {type: string}, description: Only the nodes that run it or are held for it.}
        - {$ref: "#/components/parameters/Search"}
        - {$ref: "#/components/parameters/Offset"}
        - {$ref: "#/components/parameters/Limit"}
        - {name: sort, in: query, schema: {enum: [name, fullest, emptiest], default: name}}
        - {$ref: "#/components/parameters/Resource"}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/NodePage"}}}
        "400": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/node-map:
    get:
      operationId: getNodeMap
      summary: How full every node is, by name, with its state and its domain
      parameters:
        - name: level
          in: query
          schema: {type: string}
          description: The node label to group by. The default is the narrowest level at which some nodes share a domain.
        - {name: application, in: query, schema: {type: string}, description: For members and heldForMembers.}
        - {$ref: "#/components/parameters/Search"}
        - {$ref: "#/components/parameters/Resource"}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/NodeMap"}}}
        "400": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/nodes/{name}:
    get:
      operationId: getNode
      summary: One node
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/NodeDetail"}}}
        "404": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/timeline:
    get:
      operationId: getTimeline
      summary: Running jobs, holds and planned starts, by node or by domain. The search is that of the nodes.
      parameters:
        - {$ref: "#/components/parameters/Search"}
        - {$ref: "#/components/parameters/Offset"}
        - {$ref: "#/components/parameters/Limit"}
        - {name: level, in: query, schema: {type: string}, description: "A node label, for a row for each of its domains."}
        - name: resource
          in: query
          schema: {type: string}
          description: What the bars measure. The default is a row's GPUs if it has any, and else its CPU.
        - {name: show, in: query, schema: {enum: [all, held], default: all}}
        - name: application
          in: query
          schema: {type: string}
          description: Its rows come first, it is first in `waiting`, and its bars are never summed with others.
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Timeline"}}}
        "400": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/accounts:
    get:
      operationId: listAccounts
      summary: Users and groups, those nearest to a limit first. A group is counted only where a limit charges it.
      parameters:
        - {$ref: "#/components/parameters/Search"}
        - {$ref: "#/components/parameters/Offset"}
        - {$ref: "#/components/parameters/Limit"}
        - {name: kind, in: query, schema: {enum: [user, group]}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/AccountPage"}}}
        "400": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/events:
    get:
      operationId: listEvents
      summary: The latest events that match, newest first
      parameters:
        - {$ref: "#/components/parameters/Search"}
        - {$ref: "#/components/parameters/Limit"}
        - {name: kind, in: query, schema: {$ref: "#/components/schemas/EventKind"}}
        - {name: name, in: query, schema: {type: string}, description: "Only those of the object with this name."}
        - {name: level, in: query, schema: {$ref: "#/components/schemas/EventLevel"}, description: At least.}
        - {name: type, in: query, schema: {enum: [normal, warning]}, description: "Levels below warning, or the others."}
        - name: application
          in: query
          schema: {type: string}
          description: Only those of the latest application with this ID, of its pods, and of the pods that it preempted.
        - {name: namespace, in: query, schema: {type: string}, description: "Only those of its applications and pods."}
        - {name: pod, in: query, schema: {type: string}, description: "Only those of a pod: name or namespace/name."}
        - {name: queue, in: query, schema: {type: string}, description: "Only those in this queue or below it."}
        - {name: node, in: query, schema: {type: string}, description: "Only those of this node and of the pods on it."}
        - {name: before, in: query, schema: {type: integer, minimum: 0}, description: "Only those with a lower id."}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/EventList"}}}
        "400": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/configuration:
    get:
      operationId: getConfiguration
      summary: The configuration in force
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Configuration"}}}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/configuration/review:
    post:
      operationId: reviewConfiguration
      summary: What `alicorn validate` says of a file
      requestBody: {$ref: "#/components/requestBodies/File"}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Review"}}}
        "413": {description: The file is too large., content: {text/plain: {}}}
        "415": {$ref: "#/components/responses/Error"}
  /api/v1/configuration/preview:
    post:
      operationId: previewConfiguration
      summary: What `alicorn plan` says of a file. It changes nothing. One runs at a time, and one that has waited 5 s gets a 429.
      requestBody: {$ref: "#/components/requestBodies/File"}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Preview"}}}
        "413": {description: The file is too large., content: {text/plain: {}, application/json: {}}}
        "415": {$ref: "#/components/responses/Error"}
        "429": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /ws/v1/scheduler/healthcheck:
    get:
      operationId: getHealth
      summary: YuniKorn's health checks, which recount all totals
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/openapi.yaml:
    get:
      operationId: getOpenApi
      summary: This file
      responses:
        "200":
          description: This file.
          content: {application/yaml: {}}
components:
  parameters:
    Search: {name: search, in: query, schema: {type: string}, description: "Words that must all occur, in any case."}
    Offset: {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
    Resource:
      name: resource
      in: query
      schema: {type: string}
      description: The one by which a node is full. By default, each node's fullest.
  requestBodies:
    File:
      description: A queue file, ConfigMap manifests or Helm values, of at most 8 MiB.
      required: true
      content: {application/yaml: {schema: {type: string}}}
  responses:
    Error:
      description: The cause, and what to do. 503 means that the scheduler is starting, stopping or full.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    Error:
      type: object
      required: [status_code, message, description]
      properties:
        status_code: {type: integer}
        message: {type: string}
        description: {type: string, description: The same as message.}
    Time: {type: string, format: date-time}
    Resources:
      type: object
      description: By name. vcore is in thousandths of a core, and memory in bytes.
      additionalProperties: {type: integer}
    Cause:
      description: The one thing that keeps a pod from running; none once it is bound.
      enum: [none, gates, admission, rejected, unsupported, paused, gang, gang-turn, pod-group, queue-applications,
             user-applications, user-quota, queue-quota, volume-claim, device-claim, nodes, victims, placeholder, turn,
             volumes, devices, bind]
    ApplicationState: {enum: [New, Accepted, Resuming, Running, Completing, Completed, Failing, Failed, Rejected]}
    PodExplanation:
      type: object
      required: [namespace, name, created, cause, summary]
      properties:
        namespace: {type: string}
        name: {type: string}
        application: {type: string}
        queue: {type: string}
        user: {type: string}
        created: {$ref: "#/components/schemas/Time"}
        request: {$ref: "#/components/schemas/Resources"}
        node: {type: string, description: Once it has one.}
        cause: {$ref: "#/components/schemas/Cause"}
        summary: {type: string, description: "One line for people, which is also the pod's event."}
        limit: {$ref: "#/components/schemas/Limit"}
        nodes: {$ref: "#/components/schemas/Nodes"}
        domain: {$ref: "#/components/schemas/Domain"}
        gang: {$ref: "#/components/schemas/Gang"}
        podGroup: {$ref: "#/components/schemas/PodGroup"}
        turnOf: {type: string, description: The application whose gang goes first.}
        placeholders:
          type: array
          description: Why its gang's placeholders wait, one of each kind.
          items: {$ref: "#/components/schemas/PodExplanation"}
        holders:
          type: array
          description: The applications that have what it needs, largest first.
          maxItems: 5
          items: {$ref: "#/components/schemas/Holder"}
        podsAhead: {type: integer, minimum: 0, description: Pods of its queue that are offered room before it.}
        estimate: {$ref: "#/components/schemas/Estimate"}
        preemption: {$ref: "#/components/schemas/Preemption"}
        policies: {type: array, items: {type: string}, description: What the policies of its queue mean for the pod.}
        remedies: {type: array, items: {type: string}, description: Changes that would each remove the cause.}
        placement: {$ref: "#/components/schemas/Placement"}
    Estimate:
      type: object
      description: >-
        When a waiting pod should start, or the first of an application's waiting pods. It has either `start` and
        `basis`, or `whyNot`.
      required: [text, place, inLine]
      additionalProperties: false
      properties:
        start: {type: string, format: date-time}
        basis: {enum: [limits, guesses]}
        whyNot: {enum: [paused, not-yet, gang-times-out, too-far, unknown-run-times, too-much-work, never-fits]}
        text: {type: string, description: The same in one line.}
        place: {type: integer, minimum: 1, description: Among the waiting applications of its queue.}
        inLine: {type: integer, minimum: 1, description: How many applications wait in its queue.}
        asOf: {type: string, format: date-time, description: When the latest forecast began.}
    Limit:
      type: object
      required: [kind, name, resource, used, limit, asked, jobAsks, askedAhead]
      properties:
        kind: {enum: [queue, user, group]}
        name: {type: string}
        queue: {type: string, description: Where the limit is set.}
        resource: {type: string, description: "The name of a resource, or applications."}
        used: {type: integer}
        limit: {type: integer}
        asked: {type: integer, description: "By the pod, or by its whole gang."}
        jobAsks: {type: integer, description: By all of its job's waiting pods.}
        askedAhead: {type: integer, description: By the pods of other jobs that would get their part first.}
    Nodes:
      type: object
      required: [total]
      properties:
        total: {type: integer}
        counts:
          type: array
          description: Most nodes first.
          items:
            type: object
            required: [reason, nodes]
            properties:
              reason: {type: string}
              nodes: {type: integer}
        nearestMiss:
          type: object
          required: [node]
          properties:
            node: {type: string}
            reason: {type: string, description: The rule that refuses the pod there.}
            lacking: {$ref: "#/components/schemas/Resources"}
        reserved: {type: string, description: The node that is kept for the pod.}
    Domain:
      type: object
      description: No domain of a required level has room for the members that must share one.
      required: [level, members, hasOtherMembers, membersWithRoom]
      properties:
        level: {type: string, description: A node label.}
        members: {type: integer, description: "Those that must share a domain: of the gang, or of one slice."}
        closest:
          type: string
          description: >-
            The values of the levels down to its own, joined by slashes. For a label that is no configured level, words
            such as "the rack of n1". Absent if no node has the label.
        hasOtherMembers: {type: boolean, description: "Members run in the closest, so no other would do."}
        membersWithRoom: {type: integer, description: In the closest.}
        lacking: {$ref: "#/components/schemas/Resources", description: What the others ask for.}
    PodGroupPhase: {enum: [Invalid, Incomplete, Waiting, Starting, Running, Degraded, Ended]}
    PodGroup:
      type: object
      description: A gang without placeholders. Members that are terminating are not counted.
      required: [api, name, phase, minimum, placed, waiting, succeeded]
      properties:
        api: {enum: [coscheduling, volcano, kueue]}
        name: {type: string}
        phase: {$ref: "#/components/schemas/PodGroupPhase"}
        fault: {type: string, description: Why it is Invalid.}
        minimum: {type: integer}
        minResources: {$ref: "#/components/schemas/Resources"}
        placed: {type: integer}
        waiting: {type: integer}
        succeeded: {type: integer, description: Those that count towards the minimum.}
        keptQuota:
          $ref: "#/components/schemas/Resources"
          description: For replacements, and for the rest of minResources.
        releaseAt:
          $ref: "#/components/schemas/Time"
          description: When its members are deleted, unless it has its minimum by then.
        keptRoom:
          type: array
          description: For each lost member's replacement, on the node that the member had.
          items:
            type: object
            required: [node, size]
            properties:
              node: {type: string}
              size: {$ref: "#/components/schemas/Resources"}
    Gang:
      type: object
      required: [phase, style]
      properties:
        phase: {enum: [forming, formed, resuming, failing, over]}
        style: {enum: [soft, hard]}
        deadline: {$ref: "#/components/schemas/Time", description: Absent if nothing will time out.}
        groups:
          type: array
          items:
            type: object
            required: [name, members, placed, count, replaced, timedOut, running, waiting, succeeded]
            properties:
              name: {type: string}
              size: {$ref: "#/components/schemas/Resources"}
              members: {type: integer}
              placed: {type: integer, description: Placeholders that hold room now.}
              count: {type: integer, description: Placeholders ever seen.}
              replaced: {type: integer}
              timedOut: {type: integer, description: Placeholders that ended in any other way.}
              running: {type: integer, description: "Its real pods that have a node, and are not terminating."}
              waiting: {type: integer, description: Its real pods that wait.}
              succeeded: {type: integer, description: Its real pods that have succeeded since the scheduler started.}
    Holder:
      type: object
      description: >-
        One application, the pods of other schedulers, or the sum of a queue's applications that are too many to name
        or that the caller may not see. A sum without a queue is that of all further queues.
      properties:
        application: {type: string}
        queue: {type: string}
        user: {type: string}
        foreign: {type: boolean, description: It stands for the pods of other schedulers.}
        applications: {type: integer, description: How many a sum stands for.}
        used: {$ref: "#/components/schemas/Resources"}
        placeholders: {$ref: "#/components/schemas/Resources", description: The part of used that placeholders hold.}
        held: {$ref: "#/components/schemas/Resources", description: Room that is held for its waiting pods.}
    Preemption:
      type: object
      required: [outlook, text]
      properties:
        outlook:
          enum: [no-use, switched-off, pod-never-preempts, beyond-minimum, no-guarantee, over-guarantee, fenced,
                 too-young, not-searched-yet, member-cannot-start, nobody-over-guarantee, not-enough,
                 victims-too-young, under-way]
        text: {type: string}
        at: {$ref: "#/components/schemas/Time", description: "The next try, or when the victims must have gone."}
        victims:
          type: array
          items: {type: string}
          description: Each as namespace/name. Those that the caller may not see are counted, as in "2 pods in root.ml".
    Placement:
      type: array
      description: What each placement rule did with a rejected application.
      items:
        type: object
        required: [rule, outcome]
        properties:
          rule: {type: string}
          outcome: {type: string}
    ApplicationExplanation:
      type: object
      required: [application, state, summary, placedPods, waitingPods]
      properties:
        application: {type: string}
        namespace: {type: string}
        queue: {type: string}
        user: {type: string}
        state: {$ref: "#/components/schemas/ApplicationState"}
        summary: {type: string}
        estimate: {$ref: "#/components/schemas/Estimate"}
        placedPods: {type: integer}
        waitingPods: {type: integer}
        waiting:
          type: array
          description: The kinds of waiting pod, most urgent first. The first pod of a kind stands for them all.
          maxItems: 10
          items:
            type: object
            required: [pods, first]
            properties:
              pods: {type: integer}
              first: {$ref: "#/components/schemas/PodExplanation"}
        placement: {$ref: "#/components/schemas/Placement"}
    Usage:
      type: object
      required: [by, from, to, started, store, missing, rows]
      properties:
        by: {enum: [queue, namespace, user]}
        from: {$ref: "#/components/schemas/Time", description: "As asked, or else the earliest time that counts."}
        to: {$ref: "#/components/schemas/Time", description: "As asked, but no later than now."}
        started: {$ref: "#/components/schemas/Time", description: "When the scheduler started."}
        store:
          enum: [none, loading, working, failing, forbidden, newer]
          description: Whether this replica stores usage. A standby, a shadow and the demo have none.
        storedThrough: {$ref: "#/components/schemas/Time", description: "Usage up to here outlasts a crash."}
        missing:
          type: array
          description: The spans of the period that are not fully counted, in order.
          items:
            type: object
            required: [from, to, lacks]
            properties:
              from: {$ref: "#/components/schemas/Time"}
              to: {$ref: "#/components/schemas/Time"}
              lacks: {enum: [ended-pods, everything]}
        rows:
          type: array
          description: By name. A queue's row leaves out the queues below it. Merged names show as "(other)".
          items:
            type: object
            required: [name, resourceSeconds, placeholderSeconds]
            properties:
              name: {type: string}
              queueIsAbsent: {type: boolean, description: The queue of that name no longer exists.}
              resourceSeconds:
                type: object
                description: Seconds times the amount, in the units of Resources. Placeholders are left out.
                additionalProperties: {type: number}
              placeholderSeconds: {type: object, additionalProperties: {type: number}}
        shares:
          type: array
          description: Of each queue whose parent has alicorn.fairshare.halfLife. As of now, whatever the period.
          items: {$ref: "#/components/schemas/DecayedShare"}
    DecayedShare:
      type: object
      required: [queue, share, halfLifeSeconds]
      properties:
        queue: {type: string}
        share: {type: number, description: "Its past use. 1 is its guarantee, or else its nearest maximum."}
        halfLifeSeconds: {type: integer}
    ChangePlan:
      type: object
      description: Also what `alicorn plan -o json` prints.
      required: [version, changes, horizonSeconds, settings, queues, overLimit, podCounts, podsByQueue, pods,
                 resubmitted, notes]
      properties:
        version: {const: 1}
        changes: {type: boolean, description: Whether any list but the notes has an item.}
        asOf: {$ref: "#/components/schemas/Time", description: When the cluster was seen. A snapshot may not say.}
        horizonSeconds: {type: integer, description: How far it looks ahead.}
        settings: {type: array, items: {$ref: "#/components/schemas/SettingChange"}}
        queues:
          type: array
          items:
            type: object
            required: [queue, action, settings]
            properties:
              queue: {type: string}
              action: {enum: [create, change, drain, remove]}
              settings: {type: array, items: {$ref: "#/components/schemas/SettingChange"}}
              applications: {type: integer, description: Those that keep it draining.}
        overLimit:
          type: array
          items:
            type: object
            required: [kind, name, queue, resource, used, limit]
            properties:
              kind: {enum: [queue, user, group]}
              name: {type: string}
              queue: {type: string}
              resource: {type: string, description: "The name of a resource, or applications."}
              used: {type: integer}
              limit: {type: integer}
        podCounts: {type: object, description: By fate., additionalProperties: {type: integer}}
        podsByQueue:
          type: array
          description: An item for each queue and fate. It counts all pods, also where `pods` is cut short.
          items:
            type: object
            required: [fate, pods, request]
            properties:
              queue: {type: string, description: Absent for pods that no queue takes.}
              fate: {$ref: "#/components/schemas/Fate"}
              pods: {type: integer}
              request: {$ref: "#/components/schemas/Resources"}
        pods: {type: array, items: {$ref: "#/components/schemas/PodChange"}}
        resubmitted:
          type: array
          description: Applications that would be placed differently if they were submitted again.
          items:
            type: object
            required: [application, user]
            properties:
              application: {type: string}
              user: {type: string}
              before: {type: string, description: The queue. Absent if it is rejected.}
              after: {type: string}
              rejection: {type: string}
        notes: {type: array, items: {type: string}}
    SettingChange:
      type: object
      required: [setting]
      properties:
        setting: {type: string}
        before: {type: string, description: Absent if it is not set.}
        after: {type: string}
    Fate: {enum: [start, wait, preempt, keep, fail]}
    PodChange:
      type: object
      required: [namespace, name, fate, otherwise, application, user, request]
      properties:
        namespace: {type: string}
        name: {type: string}
        fate: {$ref: "#/components/schemas/Fate"}
        otherwise: {$ref: "#/components/schemas/Fate", description: If the configuration were left alone.}
        application: {type: string}
        queue: {type: string}
        user: {type: string}
        request: {$ref: "#/components/schemas/Resources"}
        placeholder: {type: boolean}
        node: {type: string}
        reason: {type: string}
        afterSeconds: {type: integer, description: "From the change until it starts, is preempted or fails."}
        otherwiseAfterSeconds: {type: integer, description: "Likewise. If the fates are the same, the times differ."}
    Viewer:
      type: object
      required: [administrator, listsAllPods, listsNodes]
      properties:
        user: {type: string, description: "Left out for a caller on loopback, or on a port that is open."}
        administrator: {type: boolean}
        listsAllPods: {type: boolean, description: In every namespace.}
        listsNodes: {type: boolean}
    RouteList:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Route"}}
    Route:
      type: object
      required: [method, pattern, needs]
      properties:
        method: {enum: [GET, POST]}
        pattern: {type: string}
        needs: {enum: [nothing, tenant, node-lister, administrator]}
    Overview:
      type: object
      required: [clusterId, version, started, now, synced, role, nodes, runningPods, waitingPods, applications,
                 resources, waiting, queues, history]
      properties:
        clusterId: {type: string}
        version: {type: string}
        started: {$ref: "#/components/schemas/Time"}
        now: {$ref: "#/components/schemas/Time"}
        synced: {type: boolean, description: False while the cluster is being listed.}
        replica:
          type: string
          description: "The host name of the one that answers, which is the leader if there is one. For administrators."
        role: {enum: [leader, standby, yielding, shadow]}
        refusedConfiguration: {type: string, description: "Why the ConfigMaps, as they are now, are not in force."}
        outage: {$ref: "#/components/schemas/Outage"}
        nodes: {type: integer}
        runningPods: {type: integer}
        waitingPods: {type: integer}
        applications: {type: object, additionalProperties: {type: integer}, description: By state.}
        resources: {type: array, items: {$ref: "#/components/schemas/ResourceUse"}}
        waiting: {type: array, items: {$ref: "#/components/schemas/WaitingReason"}}
        queues: {$ref: "#/components/schemas/QueuePage", description: "The first 12, of the same moment."}
        history:
          type: array
          items: {$ref: "#/components/schemas/Sample"}
          description: "Oldest first, for a day at most: one a minute, and more in the first minute. The last is now."
    Outage:
      type: object
      description: The replica is cut off from the API server, so its answers may be out of date or incomplete.
      required: [since]
      properties:
        since: {$ref: "#/components/schemas/Time", description: The last time that it was known to be in contact.}
        cause: {type: string, description: The latest failure. For administrators.}
    ResourceUse:
      type: object
      required: [name, capacity, used, foreign, pending]
      properties:
        name: {type: string}
        capacity: {type: integer}
        used: {type: integer}
        foreign: {type: integer, description: By the pods of other schedulers.}
        pending: {type: integer}
    WaitingReason:
      type: object
      description: A list of these has the most pods first.
      required: [cause, pods, queues, queueCount]
      properties:
        cause: {$ref: "#/components/schemas/Cause"}
        pods: {type: integer}
        queues: {type: array, items: {type: string}, description: The three with most such pods.}
        queueCount: {type: integer, description: Of all that have such pods.}
    Sample:
      type: object
      required: [at, runningPods, waitingPods]
      properties:
        at: {$ref: "#/components/schemas/Time"}
        runningPods: {type: integer}
        waitingPods: {type: integer}
    Queue:
      type: object
      description: Amounts include the queues below it, and `pods` counts pods.
      required: [path, depth, leaf, dynamic, draining, guaranteed, max, ceiling, used, pending, preempting,
                 runningApplications, waitingPods]
      properties:
        path: {type: string}
        depth: {type: integer, description: 0 for root.}
        leaf: {type: boolean}
        dynamic: {type: boolean, description: Made by a placement rule.}
        draining: {type: boolean}
        guaranteed: {$ref: "#/components/schemas/Resources"}
        max: {$ref: "#/components/schemas/Resources", description: Its own. That of root is the nodes' capacity.}
        ceiling: {$ref: "#/components/schemas/Resources", description: The lowest maximum from it up to root.}
        used: {$ref: "#/components/schemas/Resources"}
        foreign: {$ref: "#/components/schemas/Resources", description: "Only on root: what other schedulers' pods use."}
        pending: {$ref: "#/components/schemas/Resources", description: A gang's member and its placeholder count once.}
        waitingPods: {type: integer, description: "Likewise, and with the pods that await admission, such as gated ones."}
        preempting: {$ref: "#/components/schemas/Resources"}
        runningApplications: {type: integer}
        maxApplications: {type: integer}
    QueuePage:
      type: object
      required: [total, items]
      properties:
        total: {type: integer, description: Of all that match.}
        items: {type: array, items: {$ref: "#/components/schemas/Queue"}}
    QueueDetail:
      type: object
      description: Only an administrator gets the properties, the ACLs, the limits and the pod groups.
      required: [queue, subtree, waiting]
      properties:
        queue: {$ref: "#/components/schemas/Queue"}
        subtree: {$ref: "#/components/schemas/QueuePage", description: "The queue and those below it: the first 20."}
        properties: {type: object, additionalProperties: {type: string}, description: Inherited ones too.}
        submitAcl: {type: string}
        adminAcl: {type: string}
        limits: {type: array, items: {$ref: "#/components/schemas/QueueLimit"}}
        podGroups:
          type: object
          description: Live ones by phase, with those of the queues below.
          additionalProperties: {type: integer}
        waiting: {type: array, items: {$ref: "#/components/schemas/WaitingReason"}}
    QueueLimit:
      type: object
      required: [kind, name, max]
      properties:
        kind: {enum: [user, group]}
        name: {type: string, description: "* is each other user, or all other groups together."}
        max: {$ref: "#/components/schemas/Resources"}
        maxApplications: {type: integer}
    Application:
      type: object
      required: [id, state, namespace, user, submitted, used, pending, runningPods, waitingPods, placeholders]
      properties:
        id: {type: string}
        state: {$ref: "#/components/schemas/ApplicationState", description: New while none of its pods is admitted.}
        ending:
          type: object
          description: Once no pod of it runs or waits.
          required: [outcome, text]
          properties:
            outcome: {$ref: "#/components/schemas/Outcome"}
            text: {type: string, description: "The same in one line, with the pod that is the cause."}
        namespace: {type: string}
        user: {type: string}
        queue: {type: string}
        queueIsAbsent: {type: boolean, description: "Its queue has yet to be created, or has gone."}
        submitted: {$ref: "#/components/schemas/Time"}
        started: {$ref: "#/components/schemas/Time"}
        finished: {$ref: "#/components/schemas/Time"}
        used: {$ref: "#/components/schemas/Resources", description: Without placeholders.}
        pending: {$ref: "#/components/schemas/Resources", description: As a Queue's.}
        runningPods: {type: integer}
        waitingPods: {type: integer, description: As a Queue's.}
        placeholders: {type: integer, description: Those that hold room.}
        estimate: {$ref: "#/components/schemas/Estimate"}
        gangPhase: {enum: [forming, formed, resuming, failing, over]}
        podGroup: {$ref: "#/components/schemas/PodGroup", description: Without keptRoom.}
        reason: {type: string, description: "Why its oldest waiting pod waits, or why it was rejected."}
    ApplicationPage:
      type: object
      required: [total, items]
      properties:
        total: {type: integer, description: Of all that match.}
        items: {type: array, items: {$ref: "#/components/schemas/Application"}}
    ApplicationDetail:
      type: object
      required: [application, groups, peak, timeline, endedPods, preempted, preemptions]
      properties:
        application: {$ref: "#/components/schemas/Application"}
        groups: {type: array, items: {type: string}}
        peak: {$ref: "#/components/schemas/Resources", description: The most that it has held.}
        timeline: {type: array, items: {$ref: "#/components/schemas/StateChange"}}
        gang: {$ref: "#/components/schemas/Gang"}
        podGroup: {$ref: "#/components/schemas/PodGroup"}
        placement: {$ref: "#/components/schemas/Placement"}
        endedPods:
          type: object
          required: [counts, items]
          properties:
            counts: {type: object, additionalProperties: {type: integer}, description: By outcome.}
            items: {type: array, items: {$ref: "#/components/schemas/EndedPod"}, description: "The latest 10, newest first."}
        preempted:
          type: object
          description: Its pods and placeholders that were preempted, in this run and in earlier ones of its ID.
          required: [total, items]
          properties:
            total: {type: integer}
            items: {type: array, items: {$ref: "#/components/schemas/EndedPod"}, description: "The latest 50, newest first."}
        preemptions:
          type: array
          items: {$ref: "#/components/schemas/Event"}
          description: "Its latest 50 as a victim or as the cause, while the event log has them. Newest first."
    Outcome:
      description: A pod that is deleted is Deleted if it ran, and Cancelled if it waited.
      enum: [Succeeded, Failed, OOMKilled, Preempted, Evicted, GangFailed, Deleted, Cancelled, Unknown]
    EndedPod:
      type: object
      required: [name, at, outcome]
      properties:
        name: {type: string}
        at: {$ref: "#/components/schemas/Time"}
        outcome: {$ref: "#/components/schemas/Outcome"}
        detail: {type: string}
    StateChange:
      type: object
      required: [at, state]
      properties:
        at: {$ref: "#/components/schemas/Time"}
        state: {$ref: "#/components/schemas/ApplicationState"}
    PodState:
      description: A leaving pod is being deleted, and still holds its room.
      enum: [waiting, running, leaving]
    Pod:
      type: object
      required: [namespace, name, state, created, request, priority, foreign, placeholder, placeholderUsed]
      properties:
        namespace: {type: string}
        name: {type: string}
        state: {$ref: "#/components/schemas/PodState"}
        created: {$ref: "#/components/schemas/Time"}
        request: {$ref: "#/components/schemas/Resources"}
        priority: {type: integer}
        foreign: {type: boolean, description: Another scheduler's.}
        application: {type: string}
        node: {type: string}
        placed: {$ref: "#/components/schemas/Time"}
        taskGroup: {type: string}
        placeholder: {type: boolean}
        placeholderUsed: {type: boolean, description: It took over a placeholder's room.}
        exit: {enum: [preempted, replaced, released], description: Why the scheduler deletes it.}
        reason: {type: string, description: "Why it waits, in one line."}
        claim: {$ref: "#/components/schemas/Claim"}
    PodPage:
      type: object
      required: [total, items]
      properties:
        total: {type: integer, description: Of all that match.}
        items: {type: array, items: {$ref: "#/components/schemas/Pod"}}
    Claim:
      type: object
      description: A waiting pod's right to a node.
      required: [kind, node, victims]
      properties:
        kind: {enum: [reservation, preemption, swap]}
        node: {type: string}
        victims: {type: array, items: {type: string}, description: "Those that have yet to go, as namespace/name."}
    Node:
      type: object
      required: [name, cordoned, states, faulty, lost, capacity, used, foreign, percent, claims]
      properties:
        name: {type: string}
        cordoned: {type: boolean}
        states: {$ref: "#/components/schemas/NodeStates"}
        faulty: {type: boolean, description: "It is NotReady, has lost devices, or has a condition such as DiskPressure."}
        lost:
          $ref: "#/components/schemas/Resources"
          description: Extended resources that are unhealthy, or that pods hold although the node no longer offers them.
        capacity: {$ref: "#/components/schemas/Resources"}
        used: {$ref: "#/components/schemas/Resources"}
        foreign: {$ref: "#/components/schemas/Resources", description: Used by the pods of other schedulers.}
        percent:
          type: integer
          description: "How full it is, with foreign pods. It may pass 100, and is -1 if it lacks the resource."
        claims: {type: integer}
    NodeStates:
      type: array
      items: {type: string}
      description: "For people, the gravest first: NotReady, 2 GPUs lost, DiskPressure, Cordoned, PreferNoSchedule."
    NodePage:
      type: object
      required: [total, items]
      properties:
        total: {type: integer, description: Of all that match.}
        items: {type: array, items: {$ref: "#/components/schemas/Node"}}
    NodeMap:
      type: object
      required:
        [resources, names, percents, gpus, usedGpus, cordoned, claimed, states, levels, level, domains, members, heldForMembers]
      properties:
        resources: {type: array, items: {type: string}, description: All that some node has.}
        names: {type: array, items: {type: string}}
        percents: {type: array, items: {type: integer}, description: "For each name, as a Node's percent."}
        cordoned: {type: array, items: {type: integer}, description: Indexes into names.}
        claimed: {type: array, items: {type: integer}, description: Likewise.}
        members: {type: array, items: {type: integer}, description: "Likewise, where the application has pods other than placeholders."}
        heldForMembers: {type: array, items: {type: integer}, description: "Likewise, where it has nominated pods or placeholders."}
        gpus: {type: array, items: {type: integer}, description: "For each name, its allocatable GPUs or other accelerators."}
        usedGpus: {type: array, items: {type: integer}, description: "Likewise, those that pods hold."}
        states:
          type: array
          description: Only for the nodes that have any.
          items:
            type: object
            required: [node, states, faulty]
            properties:
              node: {type: integer, description: An index into names.}
              states: {$ref: "#/components/schemas/NodeStates"}
              faulty: {type: boolean}
        levels: {type: array, items: {type: string}, description: The setting alicorn.topology.levels.}
        level: {type: string, description: That of the domains. Empty if there is none.}
        domains:
          type: array
          items:
            type: object
            required: [name, nodes]
            properties:
              name: {type: string, description: "As zone-1 / rack-2. Empty for the nodes that lack the label."}
              nodes: {type: array, items: {type: integer}, description: Indexes into names.}
    DeviceHolder:
      type: object
      required: [pod]
      properties:
        pod: {type: string, description: As namespace/name.}
        application: {type: string}
        amount: {type: integer, description: Of an extended resource.}
        claim: {type: string, description: "Of a device: the ResourceClaim, as namespace/name."}
    Device:
      type: object
      required: [driver, pool, name, inUse, tainted, usable, holders]
      properties:
        driver: {type: string}
        pool: {type: string}
        name: {type: string}
        inUse: {type: boolean}
        tainted: {type: boolean}
        usable: {type: boolean, description: "False if its pool is incomplete or invalid, or it needs an unsupported feature."}
        holders: {type: array, items: {$ref: "#/components/schemas/DeviceHolder"}, description: Those that the caller may see.}
    TimelineTime:
      type: object
      required: [at, basis]
      properties:
        at: {type: string, format: date-time}
        basis: {enum: [limits, guesses]}
    TimelineBar:
      type: object
      description: The pods of one job in one row, from their first start to their last end. Past 24 bars, the smaller jobs share some.
      required: [kind, applications, pods, amount]
      properties:
        kind:
          enum: [running, backfilled, placeholders, planned, foreign, hidden]
          description: Planned pods wait, and are nominated for these nodes. Hidden pods are those that the caller may not see.
        application: {type: string, description: Unless it stands for several or none.}
        applications: {type: integer}
        pods: {type: integer}
        amount: {type: integer, description: Of the row's resource.}
        start: {$ref: "#/components/schemas/TimelineTime", description: Absent for a hold with no planned start.}
        end: {$ref: "#/components/schemas/TimelineTime", description: Absent if there is no telling.}
    TimelineRow:
      type: object
      required: [name, nodes, faultyNodes, states, resource, capacity, bars]
      properties:
        name: {type: string, description: Of the node or the domain. Empty for the nodes that lack the level's label.}
        domain: {type: string, description: Of a node.}
        nodes: {type: integer}
        faultyNodes: {type: integer}
        states: {$ref: "#/components/schemas/NodeStates"}
        resource: {type: string}
        capacity: {type: integer}
        bars: {type: array, items: {$ref: "#/components/schemas/TimelineBar"}}
    TimelineWait:
      type: object
      required: [application, submitted, pending, isGang, holdsNodes]
      properties:
        application: {type: string}
        submitted: {type: string, format: date-time}
        pending: {$ref: "#/components/schemas/Resources"}
        isGang: {type: boolean, description: "If not, `start` is only that of its first waiting pod."}
        holdsNodes: {type: boolean}
        start: {$ref: "#/components/schemas/TimelineTime", description: "Its estimate, or else its hold's planned start."}
        end: {$ref: "#/components/schemas/TimelineTime", description: Only if its waiting pods have limits.}
    Timeline:
      type: object
      required: [total, items, now, level, levels, resources, waiting]
      properties:
        total: {type: integer, description: Of all rows that match.}
        items: {type: array, items: {$ref: "#/components/schemas/TimelineRow"}}
        now: {type: string, format: date-time}
        level: {type: string, description: As asked. Empty if the rows are nodes.}
        levels: {type: array, items: {type: string}, description: The setting alicorn.topology.levels.}
        resources: {type: array, items: {type: string}, description: All that some node has.}
        waiting:
          type: object
          description: Four waiting applications at most. Those that hold nodes come first, and then those that start soonest.
          required: [total, items]
          properties:
            total: {type: integer}
            items: {type: array, items: {$ref: "#/components/schemas/TimelineWait"}}
    NodeDetail:
      type: object
      required: [node, labels, taints, extendedResources, devices, claimants]
      properties:
        node: {$ref: "#/components/schemas/Node"}
        labels: {type: object, additionalProperties: {type: string}}
        taints: {type: array, items: {type: string}, description: "As key=value:effect."}
        extendedResources:
          type: array
          items:
            type: object
            required: [name, holders]
            properties:
              name: {type: string}
              holders: {type: array, items: {$ref: "#/components/schemas/DeviceHolder"}}
        devices:
          type: object
          description: Its own devices of dynamic resource allocation, and those on the network that its pods have. At most 256.
          required: [total, items]
          properties:
            total: {type: integer}
            items: {type: array, items: {$ref: "#/components/schemas/Device"}}
        claimants: {type: array, items: {$ref: "#/components/schemas/Pod"}}
    Account:
      type: object
      required: [kind, name, used, runningApplications, limits]
      properties:
        kind: {enum: [user, group]}
        name: {type: string}
        used: {$ref: "#/components/schemas/Resources"}
        runningApplications: {type: integer}
        limits:
          type: array
          items: {$ref: "#/components/schemas/AccountLimit"}
          description: "Those that apply to it: first any that hold pods back, and then the nearest."
    AccountPage:
      type: object
      required: [total, items]
      properties:
        total: {type: integer, description: Of all that match.}
        items: {type: array, items: {$ref: "#/components/schemas/Account"}}
    AccountLimit:
      type: object
      required: [queue, used, max, runningApplications, percent]
      properties:
        queue: {type: string}
        used: {$ref: "#/components/schemas/Resources"}
        max: {$ref: "#/components/schemas/Resources"}
        runningApplications: {type: integer}
        maxApplications: {type: integer}
        percent: {type: integer, description: Of whatever is nearest to its limit.}
        heldPods:
          type: object
          description: The waiting pods that this limit refuses, by the resource that they lack, or `applications`.
          additionalProperties: {type: integer}
    EventKind: {enum: [pod, application, node, queue, user, group]}
    EventLevel:
      description: A detail is book-keeping that repeats what another event says.
      enum: [detail, normal, warning, error]
    Event:
      type: object
      required: [id, at, level, kind, name, text]
      properties:
        id: {type: integer}
        at: {$ref: "#/components/schemas/Time"}
        level: {$ref: "#/components/schemas/EventLevel"}
        kind: {$ref: "#/components/schemas/EventKind"}
        name: {type: string, description: "The object's. For a pod, namespace/name."}
        text: {type: string}
        application: {type: string, description: "The one that it is about, or that its pod belongs to."}
        resources: {$ref: "#/components/schemas/Resources"}
    EventList:
      type: object
      required: [tracking, instance, lowest, more, items]
      properties:
        tracking: {type: boolean, description: False if event.trackingEnabled is.}
        instance: {type: string, description: It changes when the ids start again.}
        lowest: {type: integer, description: The log has dropped the events with lower ids.}
        more: {type: boolean, description: Whether older ones match too.}
        items: {type: array, items: {$ref: "#/components/schemas/Event"}}
    Configuration:
      type: object
      required: [text, checksum, settings]
      properties:
        text: {type: string, description: The queue file.}
        checksum: {type: string}
        settings:
          type: object
          additionalProperties: {type: string}
          description: The other entries of the ConfigMaps.
        refused: {type: string, description: "Why the ConfigMaps, as they are now, are not in force."}
        refusedText:
          type: string
          description: "What was refused, as a file to review: the queue file, or else manifests of the ConfigMaps."
    Review:
      type: object
      required: [valid, errors, warnings]
      properties:
        valid: {type: boolean}
        errors: {type: array, items: {$ref: "#/components/schemas/Problem"}}
        warnings: {type: array, items: {$ref: "#/components/schemas/Problem"}}
    Problem:
      type: object
      required: [line, cause, fix]
      properties:
        line: {type: integer, description: "From 1, or 0 if it is not on one line."}
        cause: {type: string}
        fix: {type: string}
    Preview:
      type: object
      required: [review]
      properties:
        review: {$ref: "#/components/schemas/Review"}
        plan:
          $ref: "#/components/schemas/ChangePlan"
          description: "If the file is valid. It lists at most 200 pods of each fate, from each queue in turn."
    Health:
      type: object
      required: [Healthy, HealthChecks]
      properties:
        Healthy: {type: boolean}
        HealthChecks: {type: array, items: {$ref: "#/components/schemas/HealthCheck"}}
        CheckedAt: {$ref: "#/components/schemas/Time", description: When the totals were recounted. Left out before that.}
    HealthCheck:
      type: object
      required: [Name, Succeeded, Description, DiagnosisMessage]
      properties:
        Name: {type: string}
        Succeeded: {type: boolean}
        Description: {type: string}
        DiagnosisMessage: {type: string}
