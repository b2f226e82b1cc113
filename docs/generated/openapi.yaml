components:
  schemas:
    Actor:
      properties:
        agent:
          description: The coding agent that acted for them.
          type: string
        issuer:
          description: Who vouches for it, and its id there. Absent for a token and a local user.
          type: string
        kind:
          $ref: "#/components/schemas/ActorKind"
        name:
          description: A token's name, a CI job's or the local user's. A person's starts with @, and the server's own with "server:", as no token's can.
          type: string
        subject:
          type: string
      required:
      - kind
      - name
      type: object
    ActorKind:
      enum:
      - http
      - cli
      - mcp
      - cockpit
      type: string
      x-enum-varnames:
      - ViaHTTP
      - ViaCLI
      - ViaMCP
      - ViaCockpit
    Advisor:
      properties:
        adapter:
          type: string
        calls_today:
          description: Since midnight UTC.
          type: integer
        installed:
          description: Its program is on the server.
          type: boolean
        last_call:
          $ref: "#/components/schemas/AdvisorCall"
        max_calls_per_day:
          type: integer
        model:
          type: string
        name:
          type: string
        program:
          description: Where that program is, or the name that was not found.
          type: string
      required:
      - adapter
      - calls_today
      - installed
      - max_calls_per_day
      - name
      - program
      type: object
    AdvisorCall:
      properties:
        at:
          format: date-time
          type: string
        diagnostic:
          type: string
        execution_id:
          type: string
        status:
          $ref: "#/components/schemas/ConsultationStatus"
      required:
      - at
      - execution_id
      - status
      type: object
    AdvisorList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/Advisor"
          type: array
      required:
      - items
      type: object
    Answer:
      properties:
        actions:
          items:
            type: string
          type: array
        assumptions:
          items:
            type: string
          type: array
        conclusion:
          type: string
        confidence:
          $ref: "#/components/schemas/Confidence"
        falsifiers:
          items:
            type: string
          type: array
        risks:
          items:
            type: string
          type: array
        stance:
          $ref: "#/components/schemas/Stance"
      required:
      - actions
      - assumptions
      - conclusion
      - falsifiers
      - risks
      - stance
      type: object
    Approval:
      properties:
        approved:
          allOf:
          - $ref: "#/components/schemas/Ruling"
          description: At most one of these is set.
        asked_by:
          description: "Who cannot approve it: the caller, or the person who made the caller's token."
          type: string
        clean:
          description: False if that content has uncommitted changes.
          type: boolean
        commit:
          type: string
        content:
          description: What it would run on.
          type: string
        expires_at:
          format: date-time
          type: string
        rejected:
          $ref: "#/components/schemas/Ruling"
        role:
          description: The least role that may decide.
          type: string
      required:
      - clean
      - content
      - expires_at
      - role
      type: object
    ApprovalDecision:
      properties:
        capability:
          type: string
        content:
          type: string
        execution:
          type: string
        requested_by:
          type: string
        why:
          type: string
      required:
      - capability
      - content
      - execution
      - requested_by
      type: object
    Artifact:
      properties:
        left_over:
          description: It was there before, and this run did not write it.
          type: boolean
        path:
          description: Relative to the root.
          type: string
        sha256:
          description: In hex.
          type: string
        size:
          type: integer
      required:
      - path
      - sha256
      - size
      type: object
    Assignment:
      properties:
        capability:
          type: string
        definitions:
          description: "The majordomus.yaml whose definition of the command counts: the served one, or one with a definition that verify.run allows."
          type: string
        id:
          description: The execution's id.
          type: string
        input: {}
        revision:
          $ref: "#/components/schemas/Revision"
        withheld:
          description: Variables that the served file keeps from this command, whatever `definitions` says.
          items:
            type: string
          type: array
      required:
      - capability
      - definitions
      - id
      - input
      - revision
      type: object
    Attestation:
      properties:
        artifacts:
          type: integer
        checks:
          description: How many checks passed, and how many files are subjects.
          type: integer
        commit:
          type: string
        gate:
          description: Absent for the top-level one.
          type: string
        id:
          description: Also that of the execution which issued it.
          type: string
        issued_at:
          format: date-time
          type: string
        key_id:
          type: string
        requested_by:
          type: string
        setbacks:
          description: How many runs had failed or been retracted.
          type: integer
        sha256:
          description: Of the envelope's bytes, in hex.
          type: string
      required:
      - artifacts
      - checks
      - commit
      - id
      - issued_at
      - key_id
      - requested_by
      - setbacks
      - sha256
      type: object
    AttestationDetail:
      properties:
        artifacts:
          type: integer
        checks:
          description: How many checks passed, and how many files are subjects.
          type: integer
        commit:
          type: string
        gate:
          description: Absent for the top-level one.
          type: string
        id:
          description: Also that of the execution which issued it.
          type: string
        issued_at:
          format: date-time
          type: string
        key_id:
          type: string
        requested_by:
          type: string
        setbacks:
          description: How many runs had failed or been retracted.
          type: integer
        sha256:
          description: Of the envelope's bytes, in hex.
          type: string
        statement:
          description: The in-toto statement. Only the envelope is signed.
      required:
      - artifacts
      - checks
      - commit
      - id
      - issued_at
      - key_id
      - requested_by
      - setbacks
      - sha256
      - statement
      type: object
    AttestationList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/Attestation"
          type: array
        next_cursor:
          description: Absent on the last page.
          type: string
      required:
      - items
      type: object
    Baseline:
      properties:
        commit:
          description: Absent before the first commit.
          type: string
        dirty:
          description: The files that were dirty already.
          items:
            $ref: "#/components/schemas/DirtyFile"
          type: array
        fork:
          description: Where that commit left the default branch. It stands in for a commit that a checkout lacks.
          type: string
        found:
          description: Those of them that were dirty in the checkout where the work now is. Discarding one counts as a change.
          items:
            $ref: "#/components/schemas/DirtyFile"
          type: array
        progress:
          description: What the work had changed when it was last recorded. That stays its own, however it reaches the default branch.
          items:
            $ref: "#/components/schemas/DirtyFile"
          type: array
      type: object
    Basis:
      enum:
      - exact
      - inputs
      type: string
      x-enum-varnames:
      - Exact
      - Inputs
    Brief:
      properties:
        commands:
          description: The declared commands.
          items:
            type: string
          type: array
        cut:
          description: Some texts or lists were cut to keep it short. The ids lead to the rest.
          type: boolean
        decisions:
          description: The task's newest, newest first.
          items:
            type: string
          type: array
        handover:
          allOf:
          - $ref: "#/components/schemas/BriefHandover"
          description: The task's newest, or else the branch's.
        issue:
          allOf:
          - $ref: "#/components/schemas/BriefIssue"
          description: The task's issue, or with no task the one to take up next.
        last_failure:
          allOf:
          - $ref: "#/components/schemas/BriefFailure"
          description: The checkout's newest, unless that has passed since.
        next:
          description: What to do now.
          type: string
        overlaps:
          description: Others' active tasks that may change the same files.
          items:
            $ref: "#/components/schemas/BriefOverlap"
          type: array
        questions:
          items:
            $ref: "#/components/schemas/BriefQuestion"
          type: array
        task:
          $ref: "#/components/schemas/BriefTask"
        unknown:
          items:
            type: string
          type: array
        unverified:
          description: The checks that lack proof for the checkout's content.
          items:
            type: string
          type: array
        verified:
          description: Absent where nothing can be said, and then `unknown` says why.
          type: boolean
      required:
      - next
      type: object
    BriefFailure:
      properties:
        execution_id:
          type: string
        summary:
          type: string
        tests:
          items:
            type: string
          type: array
      required:
      - execution_id
      - summary
      type: object
    BriefHandover:
      properties:
        at:
          format: date-time
          type: string
        body:
          type: string
        by:
          type: string
        name:
          description: Its name, for task.note.
          type: string
        task_id:
          type: string
      required:
      - at
      - body
      - name
      type: object
    BriefIssue:
      properties:
        acceptance_criteria:
          items:
            type: string
          type: array
        id:
          type: string
        objective:
          type: string
        status:
          type: string
        title:
          type: string
        validation:
          items:
            type: string
          type: array
      required:
      - id
      - status
      - title
      type: object
    BriefOverlap:
      properties:
        owner:
          type: string
        scope:
          items:
            type: string
          type: array
        task_id:
          type: string
        title:
          type: string
      required:
      - owner
      - scope
      - task_id
      type: object
    BriefQuestion:
      properties:
        answer:
          description: Absent while it is open.
          type: string
        id:
          type: string
        question:
          type: string
      required:
      - id
      - question
      type: object
    BriefTask:
      properties:
        id:
          type: string
        profile:
          type: string
        scope:
          items:
            type: string
          type: array
        title:
          type: string
      required:
      - id
      - profile
      - scope
      type: object
    CI:
      properties:
        attempt:
          description: Which attempt of a GitHub workflow's run it was, from 1.
          type: integer
        head_commit:
          description: That request's head, where the job ran on a merge of it.
          type: string
        pr:
          description: The number of the pull or merge request.
          type: integer
        signed:
          description: The url, pr and attempt come from the job's ID token, which the forge signed. A reporter cannot set it.
          type: boolean
        url:
          description: The job's page.
          type: string
      type: object
    Capability:
      properties:
        approval:
          allOf:
          - $ref: "#/components/schemas/Role"
          description: The role of a second person, who must agree to each run.
        description:
          type: string
        effect:
          $ref: "#/components/schemas/Effect"
        id:
          example: command.test
          type: string
        input_schema:
          description: A JSON Schema. A property that is writeOnly is a secret.
        isolated:
          description: It runs in a throw-away checkout of the parameter ref.
          type: boolean
        kind:
          $ref: "#/components/schemas/CapabilityKind"
        output_schema:
          description: A JSON Schema.
        people_only:
          description: "Only a person may call it: not over MCP, and not from a running command."
          type: boolean
        queue:
          description: It runs on a worker of this queue.
          type: string
        requires:
          description: The gate that the content must pass as it starts.
          type: string
        role:
          allOf:
          - $ref: "#/components/schemas/Role"
          description: The least role that may call it.
        route:
          description: Set when only this route starts it. It is then absent from POST /executions, forms and MCP.
          type: string
        title:
          type: string
      required:
      - description
      - effect
      - id
      - input_schema
      - kind
      - output_schema
      - role
      - title
      type: object
    CapabilityKind:
      enum:
      - direct
      - builtin
      - process
      type: string
      x-enum-varnames:
      - Direct
      - Builtin
      - Process
    CapabilityList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/Capability"
          type: array
        problems:
          description: Why some are missing, such as a mistake in majordomus.yaml.
          items:
            $ref: "#/components/schemas/Error"
          type: array
      required:
      - items
      - problems
      type: object
    CellState:
      enum:
      - exact
      - carried
      - failed
      - running
      - never_run
      type: string
      x-enum-varnames:
      - CellExact
      - CellCarried
      - CellFailed
      - CellRunning
      - CellNeverRun
    Change:
      enum:
      - added
      - modified
      - deleted
      type: string
      x-enum-varnames:
      - Added
      - Modified
      - Deleted
    ChangedPath:
      properties:
        change:
          $ref: "#/components/schemas/Change"
        path:
          description: Relative to the root. A name that is not UTF-8 is quoted as git quotes it.
          type: string
      required:
      - change
      - path
      type: object
    CheckState:
      enum:
      - passed
      - failed
      - unproven
      type: string
      x-enum-varnames:
      - Passed
      - Failed
      - Unproven
    CommitBranch:
      properties:
        ahead:
          type: integer
        behind:
          type: integer
        head:
          $ref: "#/components/schemas/CommitRow"
        name:
          description: Such as fix, or origin/fix where the remote's is the only one or the newer. It is a rev for commits.list.
          type: string
      required:
      - ahead
      - behind
      - head
      - name
      type: object
    CommitBranches:
      properties:
        base:
          description: The default branch.
          type: string
        checks:
          items:
            type: string
          type: array
        diagnostics:
          description: What may have put the answer out of date.
          items:
            $ref: "#/components/schemas/Diagnostic"
          type: array
        gate:
          description: Absent for the top-level one.
          type: string
        gates:
          description: The gates that the policy declares.
          items:
            type: string
          type: array
        items:
          description: Newest first.
          items:
            $ref: "#/components/schemas/CommitBranch"
          type: array
        more:
          description: Older branches were left out.
          type: boolean
        problem:
          allOf:
          - $ref: "#/components/schemas/Error"
          description: Why no commit can be judged, such as a broken majordomus.yaml, or one with no checks.
      required:
      - base
      - checks
      - diagnostics
      - gates
      - items
      - more
      type: object
    CommitCell:
      properties:
        accepted:
          description: An admin has accepted the commit's new definition.
          type: boolean
        execution_id:
          description: The run that decides, that is under way, or that does not count.
          type: string
        flaky:
          type: boolean
        reason:
          description: Why it is not verified. Absent where nothing has run.
          type: string
        redefined:
          description: The commit defines the check anew, and the gate counts no run of it until an admin accepts that.
          type: boolean
        running_id:
          description: A run that is queued or under way on this content, whatever the state.
          type: string
        state:
          $ref: "#/components/schemas/CellState"
      required:
      - state
      type: object
    CommitDetail:
      properties:
        author:
          type: string
        content:
          description: Absent where git cannot read its tree.
          type: string
        diagnostics:
          items:
            $ref: "#/components/schemas/Diagnostic"
          type: array
        gates:
          description: The top-level policy, and then each gate.
          items:
            $ref: "#/components/schemas/CommitGate"
          type: array
        id:
          type: string
        parents:
          items:
            type: string
          type: array
        subject:
          type: string
        time:
          description: When it was committed.
          format: date-time
          type: string
      required:
      - author
      - diagnostics
      - gates
      - id
      - parents
      - subject
      - time
      type: object
    CommitGate:
      properties:
        answer:
          allOf:
          - $ref: "#/components/schemas/Verified"
          description: As GET /verified gives it. Absent where the verdict is unknown.
        cells:
          items:
            $ref: "#/components/schemas/CommitCell"
          type: array
        checks:
          items:
            type: string
          type: array
        gate:
          description: Absent for the top-level one.
          type: string
        verdict:
          $ref: "#/components/schemas/CommitVerdict"
      required:
      - cells
      - checks
      - verdict
      type: object
    CommitGrid:
      properties:
        checks:
          items:
            type: string
          type: array
        diagnostics:
          description: What may have put the answer out of date.
          items:
            $ref: "#/components/schemas/Diagnostic"
          type: array
        gate:
          description: Absent for the top-level one.
          type: string
        gates:
          description: The gates that the policy declares.
          items:
            type: string
          type: array
        items:
          description: Newest first, along first parents.
          items:
            $ref: "#/components/schemas/CommitRow"
          type: array
        next_cursor:
          type: string
        problem:
          allOf:
          - $ref: "#/components/schemas/Error"
          description: Why no commit can be judged, such as a broken majordomus.yaml, or one with no checks.
        rev:
          description: As it was asked for, or the default branch.
          type: string
      required:
      - checks
      - diagnostics
      - gates
      - items
      - rev
      type: object
    CommitRow:
      properties:
        author:
          type: string
        cells:
          description: One for each check, in their order. Empty where the verdict is unknown.
          items:
            $ref: "#/components/schemas/CommitCell"
          type: array
        content:
          description: Absent where git cannot read its tree.
          type: string
        id:
          type: string
        parents:
          items:
            type: string
          type: array
        subject:
          type: string
        time:
          description: When it was committed.
          format: date-time
          type: string
        verdict:
          $ref: "#/components/schemas/CommitVerdict"
      required:
      - author
      - cells
      - id
      - parents
      - subject
      - time
      - verdict
      type: object
    CommitState:
      enum:
      - verified
      - failed
      - running
      - unproven
      - unknown
      type: string
      x-enum-varnames:
      - Verified
      - Failed
      - Running
      - Unproven
      - Unknown
    CommitVerdict:
      properties:
        reason:
          description: Why the state is unknown.
          type: string
        state:
          $ref: "#/components/schemas/CommitState"
        verified:
          type: boolean
      required:
      - state
      - verified
      type: object
    Confidence:
      enum:
      - low
      - medium
      - high
      type: string
      x-enum-varnames:
      - Low
      - Medium
      - High
    ConflictSide:
      enum:
      - server
      - upstream
      type: string
      x-enum-varnames:
      - ServerSide
      - UpstreamSide
    ConflictingFile:
      properties:
        kind:
          type: string
        path:
          type: string
        server:
          type: string
        upstream:
          type: string
      required:
      - kind
      - path
      type: object
    Conflicts:
      properties:
        files:
          items:
            $ref: "#/components/schemas/ConflictingFile"
          type: array
        id:
          type: string
      required:
      - files
      type: object
    ConsultOutput:
      properties:
        consultations:
          items:
            $ref: "#/components/schemas/Consultation"
          type: array
      required:
      - consultations
      type: object
    Consultation:
      properties:
        advisor:
          type: string
        answer:
          $ref: "#/components/schemas/Answer"
        diagnostic:
          description: Diagnostic says in one line why there is no answer.
          type: string
        duration_ms:
          type: integer
        status:
          $ref: "#/components/schemas/ConsultationStatus"
        usage:
          $ref: "#/components/schemas/ConsultationUsage"
      required:
      - advisor
      - duration_ms
      - status
      type: object
    ConsultationStatus:
      enum:
      - completed
      - empty
      - malformed
      - timeout
      - cancelled
      - rate_limited
      - auth_failed
      - unavailable
      - error
      type: string
      x-enum-varnames:
      - Completed
      - Empty
      - Malformed
      - Timeout
      - Cancelled
      - RateLimited
      - AuthFailed
      - Unavailable
      - Error
    ConsultationUsage:
      properties:
        input_tokens:
          type: integer
        output_tokens:
          type: integer
      required:
      - input_tokens
      - output_tokens
      type: object
    Contract:
      properties:
        gate:
          description: For a task with an issue, the gate whose checks must pass. Empty is the top-level keys, and absent is no checks.
          type: string
        issue:
          allOf:
          - $ref: "#/components/schemas/TaskIssue"
          description: "How the task's issue stands: after a finish, as that has left it."
        met:
          description: No rule refuses.
          type: boolean
        outcome:
          $ref: "#/components/schemas/TaskOutcome"
        rules:
          items:
            $ref: "#/components/schemas/Rule"
          type: array
        task_id:
          type: string
        verify:
          allOf:
          - $ref: "#/components/schemas/Verification"
          description: The run that verifies it.
      required:
      - met
      - outcome
      - rules
      - task_id
      type: object
    Damage:
      properties:
        acknowledged:
          type: boolean
        id:
          description: Absent for a file that was read without a server.
          type: integer
        line_number:
          description: Counts from 1, blank lines included.
          type: integer
        reason:
          type: string
        size:
          description: In bytes.
          type: integer
        source:
          description: The file that it came from.
          type: string
      required:
      - acknowledged
      - line_number
      - reason
      - size
      - source
      type: object
    DamageList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/Damage"
          type: array
        next_cursor:
          description: Absent on the last page.
          type: string
      required:
      - items
      type: object
    Decision:
      properties:
        actor:
          type: string
        at:
          format: date-time
          type: string
        branch:
          type: string
        commit:
          type: string
        decision:
          type: string
        execution_id:
          description: An imported line has none.
          type: string
        task_id:
          type: string
        why:
          type: string
      required:
      - at
      - decision
      type: object
    DecisionList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/Decision"
          type: array
        next_cursor:
          description: Absent on the last page.
          type: string
      required:
      - items
      type: object
    DefinedStep:
      properties:
        dir:
          description: Its folder, from the root. Absent for the root.
          type: string
        name:
          type: string
        run:
          description: The script, or the arguments as a shell would take them.
          type: string
      required:
      - name
      - run
      type: object
    Delivery:
      properties:
        attempts:
          type: integer
        created_at:
          format: date-time
          type: string
        error:
          description: Why the last attempt failed.
          type: string
        event:
          description: An event of notify, or status.
          type: string
        id:
          type: integer
        state:
          $ref: "#/components/schemas/DeliveryState"
        subject:
          description: The id of the commit, execution, question, task or issue that it is about.
          type: string
        summary:
          description: Absent for a status that is not judged yet, or was no longer needed.
          type: string
        target:
          type: string
        tried_at:
          format: date-time
          type: string
      required:
      - attempts
      - created_at
      - event
      - id
      - state
      - subject
      - target
      type: object
    DeliveryList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/Delivery"
          type: array
        next_cursor:
          description: Absent on the last page.
          type: string
        targets:
          description: Those of the served majordomus.yaml, whatever the filters.
          items:
            $ref: "#/components/schemas/DeliveryTarget"
          type: array
      required:
      - items
      - targets
      type: object
    DeliveryState:
      enum:
      - waiting
      - sent
      - failed
      type: string
      x-enum-varnames:
      - Waiting
      - Sent
      - Undelivered
    DeliveryTarget:
      properties:
        error:
          description: Why its deliveries do not arrive. Absent once a later one has.
          type: string
        failed:
          type: integer
        name:
          type: string
        problem:
          allOf:
          - $ref: "#/components/schemas/Error"
          description: What is wrong with its settings, such as a variable that is unset.
        unsigned:
          description: It gets webhooks with no signature, as it has no secret.
          type: boolean
        waiting:
          type: integer
      required:
      - failed
      - name
      - waiting
      type: object
    Diagnostic:
      properties:
        code:
          type: string
        severity:
          $ref: "#/components/schemas/Severity"
        suggestion:
          type: string
        summary:
          type: string
      required:
      - code
      - severity
      - summary
      type: object
    DirtyFile:
      properties:
        blob:
          type: string
        mode:
          type: string
        path:
          type: string
      required:
      - blob
      - mode
      - path
      type: object
    Distance:
      properties:
        ahead:
          description: HEAD's commits that the other lacks.
          type: integer
        behind:
          description: The other's commits that HEAD lacks.
          type: integer
      required:
      - ahead
      - behind
      type: object
    Effect:
      enum:
      - read
      - state_mutation
      - repository_mutation
      type: string
      x-enum-varnames:
      - Read
      - StateMutation
      - RepositoryMutation
    Error:
      properties:
        cause:
          allOf:
          - $ref: "#/components/schemas/ErrorCause"
          description: Tells one kind of error from others of its code.
        code:
          $ref: "#/components/schemas/ErrorCode"
        execution_id:
          description: The execution that failed, where there is one.
          type: string
        gates:
          description: With nothing_to_check, the gates that could be asked instead.
          items:
            type: string
          type: array
        message:
          type: string
        suggestion:
          description: What to do about it.
          type: string
      required:
      - code
      - message
      type: object
    ErrorCause:
      enum:
      - nothing_to_check
      - no_judge
      type: string
      x-enum-varnames:
      - NothingToCheck
      - NoJudge
    ErrorCode:
      enum:
      - invalid_input
      - too_large
      - unauthorized
      - forbidden
      - not_found
      - unmet
      - refused
      - busy
      - unavailable
      - internal
      - command_failed
      - timeout
      - interrupted
      - lost
      type: string
      x-enum-varnames:
      - InvalidInput
      - TooLarge
      - Unauthorized
      - Forbidden
      - NotFound
      - Unmet
      - Refused
      - Busy
      - Unavailable
      - Internal
      - CommandFailed
      - Timeout
      - Interrupted
      - Lost
    ErrorResponse:
      properties:
        error:
          $ref: "#/components/schemas/Error"
      required:
      - error
      type: object
    Event:
      properties:
        data:
          $ref: "#/components/schemas/EventData"
        execution_id:
          type: string
        sequence:
          description: Counts from 1, with no gaps until the log is pruned.
          type: integer
        timestamp:
          format: date-time
          type: string
        type:
          $ref: "#/components/schemas/EventType"
      required:
      - data
      - execution_id
      - sequence
      - timestamp
      - type
      type: object
    EventData:
      properties:
        accepted:
          allOf:
          - $ref: "#/components/schemas/Ruling"
          description: An admin has accepted its definition, then or since.
        actor:
          allOf:
          - $ref: "#/components/schemas/Actor"
          description: "cancelling: who asked."
        approval:
          allOf:
          - $ref: "#/components/schemas/Approval"
          description: "diagnostic: the approval, once it is decided."
        arch:
          description: That system's architecture, such as amd64 or arm64.
          type: string
        artifacts:
          description: The files that matched the command's `artifacts` as it ended. Absent in lists.
          items:
            $ref: "#/components/schemas/Artifact"
          type: array
        checkout:
          type: string
        defined_as_served:
          description: The served majordomus.yaml defined its command the same way when it ended.
          type: boolean
        definition:
          description: Its steps as they were resolved, those of its needs first, with secrets masked. Absent in lists.
          items:
            $ref: "#/components/schemas/DefinedStep"
          type: array
        definition_digest:
          description: The digest of the command's definition, with its needs'.
          type: string
        diagnostic:
          allOf:
          - $ref: "#/components/schemas/Diagnostic"
          description: diagnostic
        error:
          allOf:
          - $ref: "#/components/schemas/Error"
          description: failed
        evidence:
          description: It is an undisturbed run of a declared command with its default parameters. `counts` says whether it is trusted too.
          type: boolean
        facts:
          additionalProperties:
            type: string
          description: The first line that each of the command's probes printed, masked.
          type: object
        fingerprint:
          description: Equal wherever the command has the same definition and the same inputs. Absent for a command with no inputs.
          type: string
        host:
          description: "started: where, and under which worker's token, if that was not known before."
          type: string
        inputs_digest:
          description: The digest of its input patterns. An undeclared read is remembered for as long as that stays.
          type: string
        leaned_on:
          description: A run of other content that it started, and whose result it may have taken for its own.
          type: string
        not_evidence:
          description: Why an ended run of a command or an argv is no evidence, as a clause that follows "it".
          type: string
        os:
          description: The system that it ran on, such as linux or darwin.
          type: string
        output:
          description: completed, failed, cancelled
        progress:
          allOf:
          - $ref: "#/components/schemas/Progress"
          description: progress
        repository:
          allOf:
          - $ref: "#/components/schemas/Repository"
          description: "started, and the last event: the stamp, without its changed paths."
        started_checks:
          description: It started the run of another check. Only a run that gave a result, or that leaned on one, says.
          type: boolean
        step:
          allOf:
          - $ref: "#/components/schemas/Step"
          description: step.started, step.completed
        stream:
          allOf:
          - $ref: "#/components/schemas/Stream"
          description: "log: where the text was written."
        tests:
          allOf:
          - $ref: "#/components/schemas/TestCounts"
          description: Absent if no results were read.
        text:
          description: "log: a piece of output that splits no character. Bytes that are not UTF-8 read as U+FFFD."
          type: string
        undeclared_count:
          type: integer
        undeclared_reads:
          description: The first 200 files of the content that were opened outside its inputs. With any, its pass does not carry.
          items:
            type: string
          type: array
        watched:
          description: Every file that it opened was seen.
          type: boolean
        worker:
          type: string
      type: object
    EventList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/Event"
          type: array
        next_cursor:
          description: The last item's sequence. Absent when there is no more for now.
          type: string
      required:
      - items
      type: object
    EventType:
      enum:
      - execution.queued
      - execution.started
      - execution.progress
      - execution.step.started
      - execution.step.completed
      - execution.log
      - execution.diagnostic
      - execution.cancelling
      - execution.cancelled
      - execution.completed
      - execution.failed
      type: string
      x-enum-varnames:
      - EventQueued
      - EventStarted
      - EventProgress
      - EventStepStarted
      - EventStepCompleted
      - EventLog
      - EventDiagnostic
      - EventCancelling
      - EventCancelled
      - EventCompleted
      - EventFailed
    Execution:
      properties:
        accepted:
          allOf:
          - $ref: "#/components/schemas/Ruling"
          description: An admin has accepted its definition, then or since.
        actor:
          $ref: "#/components/schemas/Actor"
        approval:
          allOf:
          - $ref: "#/components/schemas/Approval"
          description: Only a command with `approval` has one.
        arch:
          description: That system's architecture, such as amd64 or arm64.
          type: string
        artifacts:
          description: The files that matched the command's `artifacts` as it ended. Absent in lists.
          items:
            $ref: "#/components/schemas/Artifact"
          type: array
        awaiting:
          description: "\"approval\" while it is queued for that, holding no slot or turn."
          type: string
        cancelled_by:
          allOf:
          - $ref: "#/components/schemas/Actor"
          description: Who asked for it to be cancelled. Absent if it was stopped with its parent, or by a signal.
        capability:
          example: command.test
          type: string
        checkout:
          description: The folder that it ran in, on that machine.
          type: string
        ci:
          $ref: "#/components/schemas/CI"
        counts:
          description: Whether `verified` counts its result under the policy as it is now. Only an ended run of a check has it.
          type: boolean
        created_at:
          format: date-time
          type: string
        custom_input:
          description: Some parameter of a command was not at its default.
          type: boolean
        defined_as_served:
          description: The served majordomus.yaml defined its command the same way when it ended.
          type: boolean
        definition:
          description: Its steps as they were resolved, those of its needs first, with secrets masked. Absent in lists.
          items:
            $ref: "#/components/schemas/DefinedStep"
          type: array
        definition_digest:
          description: The digest of the command's definition, with its needs'.
          type: string
        diagnostics:
          items:
            $ref: "#/components/schemas/Diagnostic"
          type: array
        duration_ms:
          description: From start to finish. Absent when either is unknown.
          type: integer
        effect:
          $ref: "#/components/schemas/Effect"
        error:
          $ref: "#/components/schemas/Error"
        evidence:
          description: It is an undisturbed run of a declared command with its default parameters. `counts` says whether it is trusted too.
          type: boolean
        facts:
          additionalProperties:
            type: string
          description: The first line that each of the command's probes printed, masked.
          type: object
        fingerprint:
          description: Equal wherever the command has the same definition and the same inputs. Absent for a command with no inputs.
          type: string
        finished_at:
          format: date-time
          type: string
        forwarded:
          description: Its report waited on disk, and was sent by another token than the one that it ran under.
          type: boolean
        host:
          description: The machine that it ran on.
          type: string
        id:
          example: x-20260903T193012Z-8c1d0e4a
          type: string
        input:
          description: The input as it was given, with secrets masked.
        inputs_digest:
          description: The digest of its input patterns. An undeclared read is remembered for as long as that stays.
          type: string
        leaned_on:
          description: A run of other content that it started, and whose result it may have taken for its own.
          type: string
        log_bytes:
          description: The size of the log so far.
          type: integer
        log_pruned:
          description: The log was dropped by --keep-logs.
          type: boolean
        not_counted:
          description: Why it does not count, as a clause that follows "it".
          type: string
        not_evidence:
          description: Why an ended run of a command or an argv is no evidence, as a clause that follows "it".
          type: string
        os:
          description: The system that it ran on, such as linux or darwin.
          type: string
        output:
          description: What the capability returned. A failed execution may have one too.
        parent_id:
          description: The execution whose process started this one.
          type: string
        progress:
          $ref: "#/components/schemas/Progress"
        queue:
          description: The queue that it waits in or came from, and the token's name of the worker that started it.
          type: string
        replaces:
          description: The lost execution that this one was reported again for.
          type: string
        repository:
          allOf:
          - $ref: "#/components/schemas/Repository"
          description: Absent until it starts to run.
        retracted:
          allOf:
          - $ref: "#/components/schemas/Ruling"
          description: An admin has withdrawn it, so it says nothing.
        revision:
          allOf:
          - $ref: "#/components/schemas/Revision"
          description: "For an isolated command: the commit that it was queued for."
        source:
          $ref: "#/components/schemas/Source"
        started_at:
          format: date-time
          type: string
        started_checks:
          description: It started the run of another check. Only a run that gave a result, or that leaned on one, says.
          type: boolean
        state:
          $ref: "#/components/schemas/State"
        steps:
          items:
            $ref: "#/components/schemas/Step"
          type: array
        task_id:
          type: string
        tests:
          allOf:
          - $ref: "#/components/schemas/TestCounts"
          description: Absent if no results were read.
        title:
          type: string
        undeclared_count:
          type: integer
        undeclared_reads:
          description: The first 200 files of the content that were opened outside its inputs. With any, its pass does not carry.
          items:
            type: string
          type: array
        variant:
          description: What sets this run apart from others of its command, such as linux.
          type: string
        watched:
          description: Every file that it opened was seen.
          type: boolean
        worker:
          type: string
      required:
      - actor
      - capability
      - created_at
      - diagnostics
      - effect
      - id
      - input
      - log_bytes
      - source
      - state
      - steps
      - title
      type: object
    ExecutionList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/Execution"
          type: array
        next_cursor:
          description: Absent on the last page.
          type: string
      required:
      - items
      type: object
    ExecutionRequest:
      properties:
        capability:
          example: command.test
          type: string
        input:
          description: Must fit the capability's input schema. The default is {}.
      required:
      - capability
      type: object
    FlakyBasis:
      enum:
      - retried
      - content
      - fingerprint
      type: string
      x-enum-varnames:
      - Retried
      - SameContent
      - SameFingerprint
    FlakyTest:
      properties:
        basis:
          $ref: "#/components/schemas/FlakyBasis"
        passed:
          allOf:
          - $ref: "#/components/schemas/TestRun"
          description: For a retry, this is the run that it failed in.
      required:
      - basis
      - passed
      type: object
    ForgeStatus:
      properties:
        configured:
          description: Whether the served majordomus.yaml names a forge.
          type: boolean
        gate:
          description: The gate that decides. It is absent where the top-level keys do.
          type: string
        heads:
          description: How many branches and forks' pull requests are followed.
          type: integer
        hook_url:
          description: Where the forge is to send its hooks. It is absent unless they are taken.
          type: string
        kind:
          description: github, gitlab or gitea.
          type: string
        problem:
          allOf:
          - $ref: "#/components/schemas/Error"
          description: Why the last look at the forge failed.
        repository:
          type: string
        run:
          description: Whether each push is verified.
          type: boolean
        token:
          allOf:
          - $ref: "#/components/schemas/ForgeTokenCheck"
          description: Only with check_token.
        url:
          description: The address of its API.
          type: string
        warnings:
          description: What in the set-up should be mended.
          items:
            $ref: "#/components/schemas/ForgeWarning"
          type: array
      required:
      - configured
      - heads
      - run
      - warnings
      type: object
    ForgeTokenCheck:
      properties:
        problem:
          allOf:
          - $ref: "#/components/schemas/Error"
          description: Why it cannot set statuses, or could not be tried.
        unknown:
          description: What only a status would show.
          type: string
      type: object
    ForgeWarning:
      properties:
        code:
          description: Such as unset_variable, no_public_url, no_sync, no_checks, trusts_everyone, counts_redefined, not_isolated or no_queue.
          type: string
        suggestion:
          type: string
        summary:
          type: string
      required:
      - code
      - suggestion
      - summary
      type: object
    Health:
      properties:
        status:
          example: ok
          type: string
        version:
          type: string
      required:
      - status
      - version
      type: object
    History:
      properties:
        damaged:
          description: How many damaged lines nobody has acknowledged.
          type: integer
        items:
          items:
            $ref: "#/components/schemas/HistoryItem"
          type: array
        more:
          description: Older lines match too.
          type: boolean
        next_cursor:
          description: Leads to the older lines.
          type: string
      required:
      - damaged
      - items
      - more
      type: object
    HistoryItem:
      properties:
        commit:
          description: "The line's head: a commit id, or NONE."
          type: string
        detail:
          description: What happened, in a few words. It is text from the line, and may hold any character.
          type: string
        event:
          type: string
        execution_id:
          description: The execution that wrote the line.
          type: string
        line:
          description: The line itself, exactly.
          type: string
        task_id:
          type: string
        ts:
          description: In UTC, to the second.
          format: date-time
          type: string
      required:
      - detail
      - event
      - line
      - ts
      type: object
    HookReceipt:
      properties:
        outcome:
          description: accepted, repeated for a delivery that was handled before, or ignored for an event of no interest.
          enum:
          - accepted
          - repeated
          - ignored
          type: string
      required:
      - outcome
      type: object
    ImportedNote:
      properties:
        body:
          type: string
        name:
          type: string
      required:
      - body
      - name
      type: object
    ImportedNotes:
      properties:
        notes:
          items:
            $ref: "#/components/schemas/ImportedNote"
          type: array
      required:
      - notes
      type: object
    Intent:
      properties:
        cancelled:
          type: boolean
        created_at:
          type: string
        criteria:
          items:
            $ref: "#/components/schemas/IntentCriterion"
          type: array
        execution_id:
          description: The execution that proposed it, as the ledger has it. It is not in the file.
          type: string
        governance:
          description: The decisions and rules that it answers to, as in adr:adr-0001.
          items:
            type: string
          type: array
        guards:
          items:
            $ref: "#/components/schemas/IntentGuard"
          type: array
        id:
          type: string
        invariants:
          items:
            type: string
          type: array
        milestones:
          items:
            type: string
          type: array
        non_goals:
          items:
            type: string
          type: array
        path:
          description: The file, from the checkout's root.
          type: string
        satisfaction:
          description: Each entry as one text. criteria has the same entries as records.
          items:
            type: string
          type: array
        served_by:
          description: The milestones that it names, then those with an issue that serves it. It is not in the file.
          items:
            $ref: "#/components/schemas/PlanSummary"
          type: array
        statement:
          type: string
        superseded_by:
          description: The id of the intent that took its place.
          type: string
        title:
          type: string
        updated_at:
          type: string
      required:
      - id
      - invariants
      - milestones
      - path
      - satisfaction
      - statement
      - title
      type: object
    IntentCriterion:
      properties:
        criterion:
          type: string
        evidence:
          description: The kind of evidence that would show it, and in ref which.
          type: string
        id:
          type: string
        optional:
          type: boolean
        ref:
          type: string
      required:
      - criterion
      type: object
    IntentGuard:
      properties:
        evidence:
          description: The kind of evidence that would show it, and in ref which.
          type: string
        id:
          type: string
        invariant:
          type: string
        ref:
          type: string
      required:
      - invariant
      type: object
    IntentList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/Intent"
          type: array
        next_cursor:
          description: Absent on the last page.
          type: string
        problems:
          description: The first files that could not be read, then those that leave a status unknown. plan.validate lists all.
          items:
            $ref: "#/components/schemas/PlanFinding"
          type: array
      required:
      - items
      - problems
      type: object
    IntentProposed:
      properties:
        id:
          type: string
        path:
          description: The file, from the checkout's root.
          type: string
        served_plan:
          description: The served checkout, as HOST:FOLDER. No other checkout was changed.
          type: string
        title:
          type: string
      required:
      - id
      - path
      - served_plan
      - title
      type: object
    Judgement:
      properties:
        actor:
          type: string
        at:
          format: date-time
          type: string
        branch:
          type: string
        commit:
          type: string
        contract:
          additionalProperties:
            type: string
          description: Each rule's pass, fail or skipped.
          type: object
        execution_id:
          description: An imported line has none.
          type: string
        outcome:
          $ref: "#/components/schemas/TaskOutcome"
        refused:
          type: boolean
        task_id:
          type: string
        verify:
          $ref: "#/components/schemas/Verification"
      required:
      - at
      - contract
      - outcome
      - refused
      type: object
    LedgerHead:
      properties:
        growth:
          description: "With since: the RFC 6962 consistency proof, in base64."
          items:
            type: string
          type: array
        note:
          description: The four fields above as a signed note. This is the text to keep.
          type: string
        origin:
          description: The ledger's name.
          type: string
        root:
          description: The root of their Merkle tree, in base64.
          type: string
        signed_at:
          format: date-time
          type: string
        size:
          description: The number of lines.
          type: integer
      required:
      - note
      - origin
      - root
      - signed_at
      - size
      type: object
    Login:
      properties:
        code:
          example: KQ7M-2XHD
          type: string
        expires_at:
          format: date-time
          type: string
        from:
          description: The network address that asked.
          type: string
        machine:
          type: string
      required:
      - code
      - expires_at
      - from
      - machine
      type: object
    LoginClaim:
      properties:
        secret:
          type: string
      required:
      - secret
      type: object
    LoginOutcome:
      properties:
        sign_in:
          $ref: "#/components/schemas/PersonSignIn"
        token:
          description: The personal token. Absent while nobody has confirmed.
          type: string
      type: object
    LoginRequest:
      properties:
        machine:
          description: The host name that is shown to whoever confirms.
          example: laptop
          type: string
      required:
      - machine
      type: object
    NearestPass:
      properties:
        changed:
          description: The first 20 of its inputs that differ. Absent where git cannot tell.
          items:
            type: string
          type: array
        changed_count:
          type: integer
        commit:
          type: string
        definition_changed:
          description: The command is defined differently now.
          type: boolean
        execution_id:
          type: string
      required:
      - commit
      - execution_id
      type: object
    NewLogin:
      properties:
        code:
          example: KQ7M-2XHD
          type: string
        expires_at:
          format: date-time
          type: string
        from:
          description: The network address that asked.
          type: string
        machine:
          type: string
        secret:
          type: string
      required:
      - code
      - expires_at
      - from
      - machine
      - secret
      type: object
    NewToken:
      properties:
        created_at:
          format: date-time
          type: string
        created_by:
          type: string
        expired:
          type: boolean
        expires_at:
          description: Absent if it never expires.
          format: date-time
          type: string
        from_environment:
          description: It is MAJORDOMUS_ADMIN_TOKEN, which only a restart can change.
          type: boolean
        name:
          description: The actor of whatever is done with it.
          example: ci
          type: string
        person:
          description: The signed-in person who made it, or made the token that did. For an approval, it counts as them.
          type: string
        role:
          $ref: "#/components/schemas/Role"
        token:
          example: mjt_…
          type: string
      required:
      - name
      - role
      - token
      type: object
    Note:
      properties:
        actor:
          type: string
        at:
          format: date-time
          type: string
        branch:
          type: string
        closed:
          description: The handover ended its task.
          type: boolean
        commit:
          type: string
        execution_id:
          description: An imported line has none.
          type: string
        kind:
          $ref: "#/components/schemas/NoteKind"
        missing:
          description: Its line was imported, and its file was not.
          type: boolean
        name:
          description: Absent for a checkpoint with no body.
          example: 20260903T193012Z--main--3f2a9c1--8c1d0e4a.md
          type: string
        task_id:
          type: string
      required:
      - at
      - kind
      type: object
    NoteKind:
      enum:
      - checkpoint
      - handover
      - closing
      type: string
      x-enum-varnames:
      - Checkpoint
      - Handover
      - Closing
    NoteText:
      properties:
        body:
          description: Markdown, which may hold any character.
          type: string
        name:
          type: string
      required:
      - body
      - name
      type: object
    NotesOutput:
      properties:
        duplicates:
          type: integer
        imported:
          type: integer
      required:
      - duplicates
      - imported
      type: object
    Notice:
      properties:
        deliveries:
          description: "With the topic repository: only the deliveries changed."
          type: boolean
        execution_id:
          type: string
        sequence:
          description: The execution's newest event.
          type: integer
        state:
          $ref: "#/components/schemas/State"
        topic:
          $ref: "#/components/schemas/NoticeTopic"
      required:
      - topic
      type: object
    NoticeTopic:
      enum:
      - execution
      - log
      - capabilities
      - repository
      - reset
      type: string
      x-enum-varnames:
      - Execution
      - Log
      - Capabilities
      - Repository
      - Reset
    Overlap:
      properties:
        owner:
          type: string
        scope:
          items:
            type: string
          type: array
        task_id:
          type: string
        title:
          type: string
      required:
      - owner
      - scope
      - task_id
      type: object
    PersonSignIn:
      properties:
        created_at:
          format: date-time
          type: string
        expires_at:
          format: date-time
          type: string
        from:
          description: The network address that asked for it.
          type: string
        id:
          type: string
        issuer:
          type: string
        kind:
          $ref: "#/components/schemas/SignInKind"
        machine:
          description: What the machine that holds a personal token calls itself.
          type: string
        name:
          example: "@ada"
          type: string
        role:
          $ref: "#/components/schemas/Role"
        subject:
          type: string
      required:
      - created_at
      - expires_at
      - from
      - id
      - issuer
      - kind
      - name
      - role
      - subject
      type: object
    PersonSignInList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/PersonSignIn"
          type: array
      required:
      - items
      type: object
    PlanDetail:
      properties:
        acceptance_criteria:
          items:
            type: string
          type: array
        began:
          allOf:
          - $ref: "#/components/schemas/Baseline"
          description: The commit on which an open issue was started. Its work is measured from there.
        blocked_by:
          description: What is not DONE, of its own dependencies and its milestone's.
          items:
            type: string
          type: array
        cancelled:
          type: boolean
        claims:
          items:
            type: string
          type: array
        completed_at:
          type: string
        completion:
          type: string
        counts:
          additionalProperties:
            type: integer
          description: How many of a milestone's issues have each status.
          type: object
        created_at:
          type: string
        current_state:
          type: string
        dependencies:
          items:
            $ref: "#/components/schemas/PlanSummary"
          type: array
        dependents:
          items:
            $ref: "#/components/schemas/PlanSummary"
          type: array
        depends_on:
          items:
            type: string
          type: array
        desired_state:
          type: string
        digest:
          description: Of its file. An edit gives it back.
          type: string
        evidence:
          items:
            $ref: "#/components/schemas/PlanEvidence"
          type: array
        evidence_required:
          items:
            type: string
          type: array
        failed_validation:
          description: Set if the newest run of its validation that counts has failed, whatever its evidence says.
          type: string
        findings:
          description: What plan.validate finds in its file.
          items:
            $ref: "#/components/schemas/PlanFinding"
          type: array
        hold:
          $ref: "#/components/schemas/PlanHold"
        id:
          type: string
        kind:
          $ref: "#/components/schemas/PlanKind"
        landing:
          allOf:
          - $ref: "#/components/schemas/PlanLanding"
          description: Where an issue's proven work is. Absent if it has no proof.
        milestone:
          type: string
        moves:
          description: A milestone has none.
          items:
            $ref: "#/components/schemas/PlanOption"
          type: array
        non_scope:
          items:
            type: string
          type: array
        objective:
          type: string
        order:
          type: integer
        outcome:
          type: string
        owner:
          type: string
        parallel_safe:
          type: boolean
        path:
          description: The file, from the checkout's root.
          type: string
        priority:
          type: string
        problem:
          type: string
        profile:
          type: string
        risk:
          type: string
        risks:
          items:
            type: string
          type: array
        scope:
          items:
            type: string
          type: array
        serves:
          items:
            type: string
          type: array
        slug:
          type: string
        started_at:
          description: A stamp whose seal does not hold is left out.
          type: string
        status:
          $ref: "#/components/schemas/PlanStatus"
        superseded_by:
          type: string
        task_paths:
          description: What an open issue's tasks have changed outside its scope. That has to land with its work too.
          items:
            type: string
          type: array
        timeline:
          description: Oldest first.
          items:
            $ref: "#/components/schemas/PlanMoment"
          type: array
        title:
          type: string
        uncovered:
          description: The tokens that it requires and no evidence covers.
          items:
            type: string
          type: array
        updated_at:
          type: string
        validation:
          items:
            type: string
          type: array
        verified_at:
          type: string
        version:
          type: string
        wave:
          description: An issue's wave, or a milestone's rank. Absent in and behind a cycle.
          type: integer
        why:
          type: string
      required:
      - acceptance_criteria
      - dependencies
      - dependents
      - digest
      - evidence
      - findings
      - id
      - kind
      - moves
      - path
      - status
      - timeline
      - title
      - validation
      type: object
    PlanEvidence:
      properties:
        artifact:
          type: string
        command:
          type: string
        commit:
          type: string
        covers:
          type: string
        not_proven:
          description: Why an entry that names an execution is only claimed.
          type: string
        proof:
          allOf:
          - $ref: "#/components/schemas/PlanProof"
          description: The run that proves it.
        recorded_at:
          type: string
        result:
          type: string
        standing:
          allOf:
          - $ref: "#/components/schemas/PlanStanding"
          description: Standing and what follows it are not in the file.
        type:
          type: string
        url:
          type: string
      required:
      - covers
      - standing
      type: object
    PlanFailingTest:
      properties:
        execution_id:
          description: The run in which it failed.
          type: string
        test:
          type: string
        token:
          type: string
      required:
      - execution_id
      - test
      - token
      type: object
    PlanFinding:
      properties:
        code:
          example: cycle
          type: string
        id:
          description: The record that the file holds.
          type: string
        line:
          type: integer
        message:
          type: string
        path:
          type: string
        severity:
          $ref: "#/components/schemas/PlanSeverity"
        suggestion:
          type: string
      required:
      - code
      - message
      - path
      - severity
      type: object
    PlanGraph:
      properties:
        mermaid:
          description: A Mermaid flowchart. An arrow leads from an issue to one that waits for it.
          type: string
        problems:
          description: The first files that could not be read, then those that leave a status unknown. plan.validate lists all.
          items:
            $ref: "#/components/schemas/PlanFinding"
          type: array
      required:
      - mermaid
      - problems
      type: object
    PlanHold:
      properties:
        holder:
          description: Who started it or was given it since. For a start that this server did not see, it is the file's owner, if any.
          type: string
        since:
          type: string
        task_id:
          description: The task that it was started with.
          type: string
      type: object
    PlanKind:
      enum:
      - issue
      - milestone
      type: string
      x-enum-varnames:
      - Issue
      - Milestone
    PlanLanding:
      properties:
        basis:
          $ref: "#/components/schemas/PlanLandingBasis"
        branch:
          description: The default branch, such as origin/main.
          type: string
        commit:
          description: Where it landed. For altered work it is the likely commit, which plan.confirm takes.
          type: string
        confirmed_by:
          type: string
        failing:
          description: The tests that its tokens name and that now fail on the default branch.
          items:
            $ref: "#/components/schemas/PlanFailingTest"
          type: array
        missing:
          allOf:
          - $ref: "#/components/schemas/PlanPaths"
          description: The work's files that the default branch lacks, or that the merge altered.
        pull_request:
          description: The merged pull request's number.
          type: integer
        reason:
          description: Why it has not landed, and what to do.
          type: string
        stale:
          allOf:
          - $ref: "#/components/schemas/PlanPaths"
          description: What has changed in the issue's scope on the default branch since it landed.
        state:
          $ref: "#/components/schemas/PlanLandingState"
        suggestion:
          type: string
      required:
      - state
      type: object
    PlanLandingBasis:
      enum:
      - files
      - pull_request
      - confirmed
      type: string
      x-enum-varnames:
      - ByFiles
      - ByPullRequest
      - ByConfirmation
    PlanLandingState:
      enum:
      - landed
      - waiting
      - altered
      - unknown
      type: string
      x-enum-varnames:
      - Landed
      - Waiting
      - Altered
      - Unknown
    PlanList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/PlanSummary"
          type: array
        next_cursor:
          description: Absent on the last page.
          type: string
        problems:
          description: The first files that could not be read, then those that leave a status unknown. plan.validate lists all.
          items:
            $ref: "#/components/schemas/PlanFinding"
          type: array
      required:
      - items
      - problems
      type: object
    PlanMoment:
      properties:
        at:
          description: As the file has it, which may be a bare date.
          type: string
        covers:
          description: The token, for evidence.
          type: string
        what:
          description: created, started, evidence, verified or completed.
          type: string
      required:
      - at
      - what
      type: object
    PlanMove:
      enum:
      - start
      - verify
      - done
      type: string
      x-enum-varnames:
      - Start
      - Verify
      - Finish
    PlanNext:
      properties:
        active_milestone:
          type: string
        next:
          allOf:
          - $ref: "#/components/schemas/PlanSummary"
          description: Absent if no issue is READY.
        problems:
          description: The first files that could not be read, then those that leave a status unknown. plan.validate lists all.
          items:
            $ref: "#/components/schemas/PlanFinding"
          type: array
      required:
      - problems
      type: object
    PlanOffer:
      properties:
        actor:
          description: Who ran it.
          type: string
        branch:
          type: string
        clean:
          description: Whether the checkout had no changes beyond that commit.
          type: boolean
        command:
          description: The declared command's name, or the validation commands.
          type: string
        commit:
          type: string
        content:
          type: string
        covers:
          description: The tokens that it would cover.
          items:
            type: string
          type: array
        execution_id:
          type: string
        finished_at:
          format: date-time
          type: string
        warning:
          description: "Why it does not bear on the token. Under evidence: strict, such a run is no proof."
          type: string
      required:
      - actor
      - clean
      - command
      - content
      - covers
      - execution_id
      type: object
    PlanOffers:
      properties:
        items:
          items:
            $ref: "#/components/schemas/PlanOffer"
          type: array
        next_cursor:
          description: Absent on the last page. Where many runs had to be passed over, a page may be short or empty and still have one.
          type: string
      required:
      - items
      type: object
    PlanOption:
      properties:
        allowed:
          type: boolean
        move:
          $ref: "#/components/schemas/PlanMove"
        refusal:
          allOf:
          - $ref: "#/components/schemas/Error"
          description: Why it is not.
      required:
      - allowed
      - move
      type: object
    PlanOverview:
      properties:
        active_milestone:
          type: string
        counts:
          additionalProperties:
            type: integer
          description: How many issues have each status.
          type: object
        milestones:
          description: By rank, order and id.
          items:
            $ref: "#/components/schemas/PlanSummary"
          type: array
        next:
          allOf:
          - $ref: "#/components/schemas/PlanSummary"
          description: Absent if no issue is READY.
        problems:
          description: The first files that could not be read, then those that leave a status unknown. plan.validate lists all.
          items:
            $ref: "#/components/schemas/PlanFinding"
          type: array
        project:
          $ref: "#/components/schemas/PlanProject"
      required:
      - counts
      - milestones
      - problems
      type: object
    PlanPaths:
      properties:
        count:
          type: integer
        first:
          items:
            type: string
          type: array
      required:
      - count
      - first
      type: object
    PlanProject:
      properties:
        default_branch:
          type: string
        name:
          type: string
        repository:
          type: string
      required:
      - default_branch
      - name
      - repository
      type: object
    PlanProof:
      properties:
        clean:
          description: Whether the checkout had no changes beyond that commit.
          type: boolean
        command:
          description: The declared command's name, or the validation commands.
          type: string
        commit:
          type: string
        content:
          type: string
        execution_id:
          type: string
        warning:
          description: "Why it does not bear on the token. Under evidence: strict, such a run is no proof."
          type: string
      required:
      - clean
      - command
      - content
      - execution_id
      type: object
    PlanSeverity:
      enum:
      - failure
      - warning
      type: string
      x-enum-varnames:
      - Failure
      - Warning
    PlanStanding:
      enum:
      - proven
      - claimed
      type: string
      x-enum-varnames:
      - Proven
      - Claimed
    PlanStatus:
      enum:
      - PLANNED
      - BLOCKED
      - READY
      - ACTIVE
      - VERIFY
      - DONE
      - CANCELLED
      - SUPERSEDED
      type: string
      x-enum-varnames:
      - Planned
      - Blocked
      - Ready
      - Active
      - Verifying
      - Done
      - Cancelled
      - Superseded
    PlanSummary:
      properties:
        blocked_by:
          description: What is not DONE, of its own dependencies and its milestone's.
          items:
            type: string
          type: array
        counts:
          additionalProperties:
            type: integer
          description: How many of a milestone's issues have each status.
          type: object
        depends_on:
          items:
            type: string
          type: array
        hold:
          allOf:
          - $ref: "#/components/schemas/PlanHold"
          description: Who has it now. Only the lists of issues and the output of a change tell.
        id:
          type: string
        kind:
          $ref: "#/components/schemas/PlanKind"
        landing:
          allOf:
          - $ref: "#/components/schemas/PlanLanding"
          description: Where an issue's proven work is. Only plan.list tells, of issues that have proof.
        milestone:
          type: string
        owner:
          description: Who looks after an issue, as its file says.
          type: string
        priority:
          type: string
        status:
          $ref: "#/components/schemas/PlanStatus"
        title:
          type: string
        uncovered:
          description: The tokens that it requires and no evidence covers.
          items:
            type: string
          type: array
        wave:
          description: An issue's wave, or a milestone's rank. Absent in and behind a cycle.
          type: integer
      required:
      - id
      - kind
      - status
      - title
      type: object
    PlanValidation:
      properties:
        failures:
          type: integer
        files:
          type: integer
        findings:
          description: Failures first, then by path and line.
          items:
            $ref: "#/components/schemas/PlanFinding"
          type: array
        valid:
          description: No finding is a failure.
          type: boolean
        warnings:
          type: integer
      required:
      - failures
      - files
      - findings
      - valid
      - warnings
      type: object
    PlanWave:
      properties:
        issues:
          items:
            $ref: "#/components/schemas/PlanSummary"
          type: array
        wave:
          description: Absent for the issues in and behind a cycle.
          type: integer
      required:
      - issues
      type: object
    PlanWaves:
      properties:
        problems:
          description: The first files that could not be read, then those that leave a status unknown. plan.validate lists all.
          items:
            $ref: "#/components/schemas/PlanFinding"
          type: array
        waves:
          items:
            $ref: "#/components/schemas/PlanWave"
          type: array
      required:
      - problems
      - waves
      type: object
    PlanWritten:
      properties:
        blocked_by:
          description: What is not DONE, of its own dependencies and its milestone's.
          items:
            type: string
          type: array
        counts:
          additionalProperties:
            type: integer
          description: How many of a milestone's issues have each status.
          type: object
        depends_on:
          items:
            type: string
          type: array
        hold:
          allOf:
          - $ref: "#/components/schemas/PlanHold"
          description: Who has it now. Only the lists of issues and the output of a change tell.
        id:
          type: string
        kind:
          $ref: "#/components/schemas/PlanKind"
        landing:
          allOf:
          - $ref: "#/components/schemas/PlanLanding"
          description: Where an issue's proven work is. Only plan.list tells, of issues that have proof.
        milestone:
          type: string
        owner:
          description: Who looks after an issue, as its file says.
          type: string
        path:
          description: The file, from the checkout's root.
          type: string
        priority:
          type: string
        served_plan:
          description: The served checkout, as HOST:FOLDER. No other checkout was changed.
          type: string
        status:
          $ref: "#/components/schemas/PlanStatus"
        title:
          type: string
        uncovered:
          description: The tokens that it requires and no evidence covers.
          items:
            type: string
          type: array
        wave:
          description: An issue's wave, or a milestone's rank. Absent in and behind a cycle.
          type: integer
      required:
      - id
      - kind
      - path
      - served_plan
      - status
      - title
      type: object
    Progress:
      properties:
        current:
          type: integer
        message:
          type: string
        total:
          description: Absent when unknown.
          type: integer
      required:
      - current
      type: object
    Provider:
      properties:
        name:
          description: The provider's host. Absent if the server has no provider.
          example: id.example.com
          type: string
        url:
          description: Where to send a browser. Its parameter `return` takes the path of a Cockpit page.
          type: string
      type: object
    Question:
      properties:
        actor:
          type: string
        answer:
          type: string
        answered:
          allOf:
          - $ref: "#/components/schemas/task.Origin"
          description: The line that answered it.
        at:
          format: date-time
          type: string
        branch:
          type: string
        commit:
          type: string
        execution_id:
          description: An imported line has none.
          type: string
        id:
          example: q-8c1d0e4a
          type: string
        open:
          type: boolean
        question:
          type: string
        task_id:
          type: string
      required:
      - at
      - id
      - open
      - question
      type: object
    QuestionList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/Question"
          type: array
        next_cursor:
          description: Absent on the last page.
          type: string
      required:
      - items
      type: object
    Queue:
      properties:
        commands:
          items:
            type: string
          type: array
        name:
          type: string
        queued:
          description: How many executions wait for a worker.
          type: integer
        workers:
          items:
            $ref: "#/components/schemas/Worker"
          type: array
      required:
      - commands
      - name
      - queued
      - workers
      type: object
    QueueList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/Queue"
          type: array
        temporal:
          allOf:
          - $ref: "#/components/schemas/Temporal"
          description: Absent if the server was started without --temporal.
      required:
      - items
      type: object
    Reasoning:
      properties:
        actor:
          $ref: "#/components/schemas/Actor"
        commit:
          description: The served checkout's commit at the time.
          type: string
        consultations:
          items:
            type: string
          type: array
        created_at:
          format: date-time
          type: string
        evidence:
          items:
            type: string
          type: array
        execution_id:
          type: string
        id:
          type: string
        kind:
          $ref: "#/components/schemas/ReasoningKind"
        path:
          description: Where the file is. The file itself leaves this out.
          type: string
        rationale:
          type: string
        statement:
          type: string
        subject:
          type: string
        task_id:
          type: string
      required:
      - actor
      - created_at
      - execution_id
      - id
      - kind
      - statement
      - subject
      type: object
    ReasoningKind:
      enum:
      - assessment
      - conclusion
      - attempt
      - validation
      type: string
      x-enum-varnames:
      - Assessment
      - Conclusion
      - Attempt
      - Validation
    ReasoningList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/Reasoning"
          type: array
        next_cursor:
          description: Absent on the last page.
          type: string
        problems:
          description: The files on this page that could not be read.
          items:
            $ref: "#/components/schemas/Error"
          type: array
      required:
      - items
      - problems
      type: object
    Receipt:
      properties:
        cancelled:
          description: Someone has asked for the run to stop.
          type: boolean
        duplicate:
          description: The idempotency key or the assignment was first used by a run with another child_token_hash.
          type: boolean
        events:
          description: How many events the server has.
          type: integer
        id:
          description: The execution's id.
          type: string
        lost:
          description: The server gave up on it. Open it again, with `replaces`.
          type: boolean
        not_evidence:
          description: Why `verified` does not count the run, as a clause that follows "it". Only an ended report says.
          type: string
        paths:
          description: How many changed paths it has.
          type: integer
        started_checks:
          description: The run started that of another check. Only an ended report says.
          type: boolean
        state:
          $ref: "#/components/schemas/State"
        tests:
          description: How many tests it has.
          type: integer
      required:
      - cancelled
      - events
      - id
      - paths
      - state
      type: object
    Report:
      properties:
        arch:
          description: That system's architecture, such as amd64 or arm64.
          type: string
        assignment:
          description: "For a worker: the queued execution that it starts, and its own id. Only the first to open it may run it."
          type: string
        capability:
          description: command.NAME, exec for an argv, or plan.prove.
          example: command.test
          type: string
        checkout:
          type: string
        child_token_hash:
          description: The SHA-256, in hex, of a token that starts with mjx_. That token then acts for the run while it lasts.
          type: string
        ci:
          $ref: "#/components/schemas/CI"
        custom_input:
          description: Some parameter was not at its default. If absent, any input counts as that.
          type: boolean
        definition:
          description: Its steps as they were resolved, those of its needs first, with secrets masked. Absent in lists.
          items:
            $ref: "#/components/schemas/DefinedStep"
          type: array
        definition_digest:
          description: The digest of the command's definition, with its needs'.
          type: string
        effect:
          allOf:
          - $ref: "#/components/schemas/Effect"
          description: The default is read for a command. exec is always repository_mutation.
        fingerprint:
          description: Equal wherever the command has the same definition and the same inputs. Absent for a command with no inputs.
          type: string
        forwarded:
          description: The report waited on disk, and this token is not the one that it ran under. It gains no trust from this one.
          type: boolean
        holder:
          type: string
        host:
          type: string
        input: {}
        inputs_digest:
          description: The digest of its input patterns. An undeclared read is remembered for as long as that stays.
          type: string
        os:
          description: The system that it ran on, such as linux or darwin.
          type: string
        replaces:
          description: The lost execution that this report is sent again for.
          type: string
        repository:
          allOf:
          - $ref: "#/components/schemas/Repository"
          description: The start stamp.
        started_at:
          description: The default is now.
          format: date-time
          type: string
        title:
          type: string
        variant:
          type: string
      required:
      - capability
      - repository
      type: object
    ReportBatch:
      properties:
        changed_paths:
          items:
            $ref: "#/components/schemas/ChangedPath"
          type: array
        events:
          items:
            $ref: "#/components/schemas/ReportedEvent"
          type: array
        events_from:
          description: How many events were sent before these. Those that the server has are skipped.
          type: integer
        paths_from:
          description: How many changed paths were sent before these.
          type: integer
        tests:
          items:
            $ref: "#/components/schemas/Test"
          type: array
        tests_from:
          description: How many tests were sent before these.
          type: integer
      type: object
    ReportEnd:
      properties:
        artifacts:
          description: The files that matched the command's `artifacts` as it ended. Absent in lists.
          items:
            $ref: "#/components/schemas/Artifact"
          type: array
        error:
          allOf:
          - $ref: "#/components/schemas/Error"
          description: Why it failed. The default is command_failed.
        events:
          description: How many events were sent in all. The report does not end while any, or any changed path, is missing.
          type: integer
        facts:
          additionalProperties:
            type: string
          description: The first line that each of the command's probes printed, masked.
          type: object
        finished_at:
          description: The default is now.
          format: date-time
          type: string
        output: {}
        repository:
          allOf:
          - $ref: "#/components/schemas/Repository"
          description: The end stamp, of which undisturbed, end_commit, end_tree and changed_count are read. Absent if nobody saw the end.
        sent_at:
          description: The reporter's clock as it sends this.
          format: date-time
          type: string
        state:
          allOf:
          - $ref: "#/components/schemas/State"
          description: succeeded, failed or cancelled.
        tests:
          allOf:
          - $ref: "#/components/schemas/TestCounts"
          description: Absent if no results were read.
        undeclared_count:
          type: integer
        undeclared_reads:
          description: The first 200 files of the content that were opened outside its inputs. With any, its pass does not carry.
          items:
            type: string
          type: array
        waited_ms:
          description: How long ago the run ended, by a clock that cannot be set. Without it, a report that is late cannot outweigh a failure.
          type: integer
        watched:
          description: Every file that it opened was seen.
          type: boolean
      required:
      - state
      type: object
    ReportedEvent:
      properties:
        bytes:
          description: A log's exact bytes in Base64, in place of data.text.
          format: byte
          type: string
        data:
          $ref: "#/components/schemas/EventData"
        timestamp:
          description: The default is now.
          format: date-time
          type: string
        type:
          $ref: "#/components/schemas/EventType"
      required:
      - data
      - type
      type: object
    Repository:
      properties:
        branch:
          description: Absent on a detached HEAD.
          type: string
        changed_count:
          type: integer
        changed_paths:
          description: Sorted. Empty when nothing changed; absent when unknown, and in lists.
          items:
            $ref: "#/components/schemas/ChangedPath"
          type: array
        clean:
          description: False when anything was uncommitted, untracked files included.
          type: boolean
        commit:
          type: string
        content:
          description: The tree without the top-level .ai folder. Proof is matched on it.
          type: string
        dirty_count:
          type: integer
        dirty_paths:
          description: The first 200 paths that were uncommitted at the start, sorted. Absent in lists.
          items:
            type: string
          type: array
        end_commit:
          description: Only a repository_mutation has the end and the changes.
          type: string
        end_tree:
          type: string
        id:
          description: The root commit. Absent in a shallow clone.
          type: string
        name:
          description: The name of the repository's folder.
          type: string
        partial:
          description: Part of the content was not checked out, as in a sparse checkout, an empty submodule or LFS pointers.
          type: boolean
        redefined:
          description: The command that ran is the served one, and this content defines it differently, or not at all.
          type: boolean
        subject:
          description: The first line of the commit's message.
          type: string
        tree:
          description: The id that git would give the work tree after `git add -A`.
          type: string
        undisturbed:
          description: True when no file of the start content was changed or removed by the end.
          type: boolean
      type: object
    RepositoryStatus:
      properties:
        ahead:
          description: Its commits that the upstream lacks, as of the last fetch.
          type: integer
        behind:
          description: The upstream's commits that it lacks, as of the last fetch.
          type: integer
        branch:
          description: Absent on a detached HEAD.
          type: string
        changed_count:
          type: integer
        changed_paths:
          description: Sorted. Empty when nothing changed; absent when unknown, and in lists.
          items:
            $ref: "#/components/schemas/ChangedPath"
          type: array
        checkout:
          description: The served folder, on that machine.
          type: string
        clean:
          description: False when anything was uncommitted, untracked files included.
          type: boolean
        commit:
          type: string
        conflicts:
          description: The records in conflict with the upstream, as of the last sync. repository.conflicts shows both sides.
          items:
            type: string
          type: array
        content:
          description: The tree without the top-level .ai folder. Proof is matched on it.
          type: string
        diagnostics:
          description: Why a field is absent.
          items:
            $ref: "#/components/schemas/Diagnostic"
          type: array
        dirty_count:
          type: integer
        dirty_paths:
          description: The first 200 paths that were uncommitted at the start, sorted. Absent in lists.
          items:
            type: string
          type: array
        end_commit:
          description: Only a repository_mutation has the end and the changes.
          type: string
        end_tree:
          type: string
        host:
          description: The server's machine.
          type: string
        id:
          description: The root commit. Absent in a shallow clone.
          type: string
        name:
          description: The name of the repository's folder.
          type: string
        partial:
          description: Part of the content was not checked out, as in a sparse checkout, an empty submodule or LFS pointers.
          type: boolean
        redefined:
          description: The command that ran is the served one, and this content defines it differently, or not at all.
          type: boolean
        subject:
          description: The first line of the commit's message.
          type: string
        sync_problem:
          allOf:
          - $ref: "#/components/schemas/Error"
          description: Why the last sync failed.
        tree:
          description: The id that git would give the work tree after `git add -A`.
          type: string
        undisturbed:
          description: True when no file of the start content was changed or removed by the end.
          type: boolean
        upstream:
          description: The branch that it follows, such as origin/main.
          type: string
      required:
      - checkout
      - diagnostics
      - host
      type: object
    ResolvedHandover:
      properties:
        actor:
          type: string
        at:
          format: date-time
          type: string
        body:
          type: string
        branch:
          type: string
        closed:
          description: The handover ended its task.
          type: boolean
        commit:
          type: string
        execution_id:
          description: An imported line has none.
          type: string
        kind:
          $ref: "#/components/schemas/NoteKind"
        missing:
          description: Its line was imported, and its file was not.
          type: boolean
        moved:
          allOf:
          - $ref: "#/components/schemas/Distance"
          description: How far HEAD is from the handover's commit. Absent if the checkout lacks that commit, or is on another branch.
        name:
          description: Absent for a checkpoint with no body.
          example: 20260903T193012Z--main--3f2a9c1--8c1d0e4a.md
          type: string
        task:
          allOf:
          - $ref: "#/components/schemas/Task"
          description: Absent if the handover names none.
        task_id:
          type: string
      required:
      - at
      - kind
      type: object
    Revision:
      properties:
        branch:
          description: Set if the ref names one.
          type: string
        commit:
          type: string
        ref:
          description: As it was given. Absent for the served HEAD.
          type: string
      required:
      - commit
      type: object
    Role:
      enum:
      - viewer
      - reporter
      - worker
      - operator
      - admin
      type: string
      x-enum-varnames:
      - Viewer
      - Reporter
      - Worker
      - Operator
      - Admin
    Rule:
      properties:
        reason:
          type: string
        remedy:
          description: What to do if it is not met.
          type: string
        result:
          $ref: "#/components/schemas/RuleResult"
        rule:
          example: scope_respected
          type: string
      required:
      - reason
      - result
      - rule
      type: object
    RuleResult:
      enum:
      - pass
      - fail
      - skipped
      - unknown
      type: string
      x-enum-varnames:
      - Pass
      - Fail
      - Skipped
      - Unknown
    Ruling:
      properties:
        at:
          format: date-time
          type: string
        by:
          type: string
        execution_id:
          description: The execution that recorded it.
          type: string
        why:
          type: string
      required:
      - at
      - by
      - execution_id
      type: object
    Schedule:
      properties:
        capability:
          example: command.nightly
          type: string
        last_execution_id:
          description: The last run that the schedule started.
          type: string
        next_at:
          description: In the past if a tick is due.
          format: date-time
          type: string
        schedule:
          example: 0 3 * * *
          type: string
        timezone:
          type: string
      required:
      - capability
      - next_at
      - schedule
      - timezone
      type: object
    ScheduleList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/Schedule"
          type: array
      required:
      - items
      type: object
    ScopedTask:
      properties:
        branch:
          description: As of its start, or its newest checkpoint, handover, move or finish.
          type: string
        checkout:
          type: string
        commit:
          type: string
        ended_at:
          format: date-time
          type: string
        host:
          description: The machine and the folder that it belongs to. An imported task has none until it is resumed.
          type: string
        id:
          example: t-20260903193012-a4f1
          type: string
        issue_id:
          description: The issue of the plan that it was started for.
          type: string
        open_questions:
          type: integer
        outcome:
          $ref: "#/components/schemas/TaskOutcome"
        overlaps:
          description: Other active tasks that may change the same files.
          items:
            $ref: "#/components/schemas/Overlap"
          type: array
        owner:
          type: string
        profile:
          type: string
        scope:
          items:
            type: string
          type: array
        start_commit:
          type: string
        started_at:
          format: date-time
          type: string
        state:
          $ref: "#/components/schemas/TaskState"
        title:
          description: An imported task has none.
          type: string
        updated_at:
          format: date-time
          type: string
      required:
      - id
      - open_questions
      - overlaps
      - owner
      - profile
      - scope
      - started_at
      - state
      - updated_at
      type: object
    Session:
      properties:
        has_deliveries:
          description: The served majordomus.yaml has a forge, or receivers of notices.
          type: boolean
        has_tests:
          description: Some run has its tests on record.
          type: boolean
        name:
          type: string
        open:
          description: The server asks for no token.
          type: boolean
        person:
          description: The signed-in person who calls, or who made the token.
          type: string
        role:
          $ref: "#/components/schemas/Role"
      required:
      - name
      - open
      - role
      type: object
    SettleInput:
      properties:
        conflict:
          type: string
        keep:
          $ref: "#/components/schemas/ConflictSide"
        paths:
          additionalProperties:
            $ref: "#/components/schemas/ConflictSide"
          type: object
      required:
      - conflict
      type: object
    SettleOutput:
      properties:
        files:
          items:
            $ref: "#/components/schemas/SettledFile"
          type: array
        sync:
          $ref: "#/components/schemas/repository.SyncOutput"
      required:
      - files
      - sync
      type: object
    SettledFile:
      properties:
        dropped:
          type: string
        kept:
          $ref: "#/components/schemas/ConflictSide"
        path:
          type: string
      required:
      - kept
      - path
      type: object
    Severity:
      enum:
      - info
      - warning
      - error
      type: string
      x-enum-varnames:
      - SeverityInfo
      - SeverityWarning
      - SeverityError
    SignIn:
      properties:
        token:
          type: string
      required:
      - token
      type: object
    SignInKind:
      enum:
      - browser
      - token
      type: string
      x-enum-varnames:
      - InBrowser
      - PersonalToken
    SigningKey:
      properties:
        first_used_at:
          format: date-time
          type: string
        id:
          description: The SHA-256 of its DER form.
          type: string
        pem:
          type: string
        retired:
          description: The server signs with another key now. What this one signed still holds.
          type: boolean
      required:
      - first_used_at
      - id
      - pem
      - retired
      type: object
    SigningKeyList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/SigningKey"
          type: array
      required:
      - items
      type: object
    Source:
      enum:
      - server
      - reported
      - worker
      type: string
      x-enum-varnames:
      - SourceServer
      - SourceReported
      - SourceWorker
    Stance:
      enum:
      - supports
      - opposes
      - alternative
      - inconclusive
      type: string
      x-enum-varnames:
      - Supports
      - Opposes
      - Alternative
      - Inconclusive
    State:
      enum:
      - queued
      - running
      - cancelling
      - succeeded
      - failed
      - cancelled
      type: string
      x-enum-varnames:
      - Queued
      - Running
      - Cancelling
      - Succeeded
      - Failed
      - Cancelled
    Step:
      properties:
        finished_at:
          format: date-time
          type: string
        name:
          type: string
        started_at:
          format: date-time
          type: string
        state:
          $ref: "#/components/schemas/State"
      required:
      - name
      - started_at
      - state
      type: object
    Stream:
      enum:
      - stdout
      - stderr
      type: string
      x-enum-varnames:
      - Stdout
      - Stderr
    Task:
      properties:
        branch:
          description: As of its start, or its newest checkpoint, handover, move or finish.
          type: string
        checkout:
          type: string
        commit:
          type: string
        ended_at:
          format: date-time
          type: string
        host:
          description: The machine and the folder that it belongs to. An imported task has none until it is resumed.
          type: string
        id:
          example: t-20260903193012-a4f1
          type: string
        issue_id:
          description: The issue of the plan that it was started for.
          type: string
        open_questions:
          type: integer
        outcome:
          $ref: "#/components/schemas/TaskOutcome"
        owner:
          type: string
        profile:
          type: string
        scope:
          items:
            type: string
          type: array
        start_commit:
          type: string
        started_at:
          format: date-time
          type: string
        state:
          $ref: "#/components/schemas/TaskState"
        title:
          description: An imported task has none.
          type: string
        updated_at:
          format: date-time
          type: string
      required:
      - id
      - open_questions
      - owner
      - profile
      - scope
      - started_at
      - state
      - updated_at
      type: object
    TaskDetail:
      properties:
        baseline:
          allOf:
          - $ref: "#/components/schemas/Baseline"
          description: Only if it was asked for.
        branch:
          description: As of its start, or its newest checkpoint, handover, move or finish.
          type: string
        checkout:
          type: string
        commit:
          type: string
        decisions:
          items:
            $ref: "#/components/schemas/Decision"
          type: array
        ended_at:
          format: date-time
          type: string
        host:
          description: The machine and the folder that it belongs to. An imported task has none until it is resumed.
          type: string
        id:
          example: t-20260903193012-a4f1
          type: string
        issue_id:
          description: The issue of the plan that it was started for.
          type: string
        judged:
          allOf:
          - $ref: "#/components/schemas/Judgement"
          description: Its finish, or else the newest refusal of one.
        notes:
          description: Without their bodies.
          items:
            $ref: "#/components/schemas/Note"
          type: array
        open_questions:
          type: integer
        outcome:
          $ref: "#/components/schemas/TaskOutcome"
        owner:
          type: string
        profile:
          type: string
        questions:
          items:
            $ref: "#/components/schemas/Question"
          type: array
        scope:
          items:
            type: string
          type: array
        start_commit:
          type: string
        started_at:
          format: date-time
          type: string
        started_by:
          description: Its first owner. Whoever resumes it becomes the owner.
          type: string
        state:
          $ref: "#/components/schemas/TaskState"
        title:
          description: An imported task has none.
          type: string
        updated_at:
          format: date-time
          type: string
      required:
      - decisions
      - id
      - notes
      - open_questions
      - owner
      - profile
      - questions
      - scope
      - started_at
      - state
      - updated_at
      type: object
    TaskIssue:
      properties:
        done:
          description: The task completed it.
          type: boolean
        held:
          description: The task holds it, and so may complete or release it.
          type: boolean
        id:
          type: string
        proof:
          description: A passing run of its validation on the task's content.
          type: string
        reason:
          description: Why it is not held, has no proof or is not DONE, and what to do about that.
          type: string
        remedy:
          type: string
        status:
          description: Absent if the plan no longer has it.
          type: string
        unrecorded:
          description: The tokens for which its evidence does not name that run yet.
          items:
            type: string
          type: array
      required:
      - held
      - id
      type: object
    TaskList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/Task"
          type: array
        next_cursor:
          description: Absent on the last page.
          type: string
      required:
      - items
      type: object
    TaskOutcome:
      enum:
      - completed
      - partial
      - blocked
      - no_match
      - failed
      type: string
      x-enum-varnames:
      - Completed
      - Partial
      - Blocked
      - NoMatch
      - Failed
    TaskState:
      enum:
      - active
      - finished
      - closed
      type: string
      x-enum-varnames:
      - Active
      - Finished
      - Closed
    Temporal:
      properties:
        address:
          type: string
        namespace:
          type: string
        problem:
          description: Why it cannot be used now. Only busy workers are then listed.
          type: string
      required:
      - address
      - namespace
      type: object
    Test:
      properties:
        duration_ms:
          description: Absent when the runner gave no time, or under a millisecond.
          type: integer
        message:
          description: Why it failed or was skipped, masked and cut to 4 KiB.
          type: string
        name:
          type: string
        outcome:
          $ref: "#/components/schemas/TestOutcome"
        retried:
          description: It passed, but only after it had failed in this run.
          type: boolean
        suite:
          description: Its package, class or file, as the runner names it.
          type: string
      required:
      - name
      - outcome
      type: object
    TestCounts:
      properties:
        failed:
          type: integer
        passed:
          type: integer
        skipped:
          type: integer
      required:
      - failed
      - passed
      - skipped
      type: object
    TestList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/TestResult"
          type: array
        partial:
          description: "There may be more: past the limit, in older runs, or among further tests."
          type: boolean
      required:
      - items
      type: object
    TestName:
      properties:
        name:
          type: string
        suite:
          type: string
      required:
      - name
      type: object
    TestOutcome:
      enum:
      - passed
      - failed
      - skipped
      type: string
      x-enum-varnames:
      - TestPassed
      - TestFailed
      - TestSkipped
    TestPage:
      properties:
        counts:
          allOf:
          - $ref: "#/components/schemas/TestCounts"
          description: Those of the whole run. Absent if it has not ended, or no results were read.
        items:
          description: The failed, then those that passed on a retry, the skipped, and the rest.
          items:
            $ref: "#/components/schemas/Test"
          type: array
        next_cursor:
          description: Absent on the last page.
          type: string
        pruned:
          description: All but its failures were dropped by --keep-logs.
          type: boolean
        vanished:
          allOf:
          - $ref: "#/components/schemas/VanishedTests"
          description: Only on a first page, and absent where there is no run to compare with.
      required:
      - items
      type: object
    TestResult:
      properties:
        flaky:
          allOf:
          - $ref: "#/components/schemas/FlakyTest"
          description: Only when flaky tests are asked for.
        run:
          $ref: "#/components/schemas/TestRun"
        test:
          $ref: "#/components/schemas/Test"
      required:
      - run
      - test
      type: object
    TestRun:
      properties:
        branch:
          type: string
        capability:
          example: command.test
          type: string
        clean:
          description: False when anything was uncommitted.
          type: boolean
        commit:
          type: string
        execution_id:
          type: string
        finished_at:
          format: date-time
          type: string
        not_evidence:
          description: Why the run is no evidence, as a clause that follows "it".
          type: string
        variant:
          type: string
      required:
      - capability
      - execution_id
      - finished_at
      type: object
    Token:
      properties:
        created_at:
          format: date-time
          type: string
        created_by:
          type: string
        expired:
          type: boolean
        expires_at:
          description: Absent if it never expires.
          format: date-time
          type: string
        from_environment:
          description: It is MAJORDOMUS_ADMIN_TOKEN, which only a restart can change.
          type: boolean
        name:
          description: The actor of whatever is done with it.
          example: ci
          type: string
        person:
          description: The signed-in person who made it, or made the token that did. For an approval, it counts as them.
          type: string
        role:
          $ref: "#/components/schemas/Role"
      required:
      - name
      - role
      type: object
    TokenList:
      properties:
        items:
          items:
            $ref: "#/components/schemas/Token"
          type: array
      required:
      - items
      type: object
    TokenRequest:
      properties:
        expires:
          description: A span such as 90d, a date, an ISO time or never, which is the default.
          example: 90d
          type: string
        name:
          example: ci
          type: string
        role:
          $ref: "#/components/schemas/Role"
      required:
      - name
      - role
      type: object
    VanishedTests:
      properties:
        compared_with:
          allOf:
          - $ref: "#/components/schemas/TestRun"
          description: A pass of the same command and variant, at the fork or the nearest before it.
        default_branch:
          example: main
          type: string
        doubt:
          description: Why the branch may not be the cause, as a sentence.
          type: string
        gone:
          type: integer
        gone_tests:
          description: The first 20 of each.
          items:
            $ref: "#/components/schemas/TestName"
          type: array
        skipped:
          type: integer
        skipped_tests:
          items:
            $ref: "#/components/schemas/TestName"
          type: array
      required:
      - compared_with
      - default_branch
      - gone
      - gone_tests
      - skipped
      - skipped_tests
      type: object
    Verification:
      properties:
        carried:
          description: The checks that did not run on the task's content, but on another with the same inputs.
          items:
            type: string
          type: array
        command:
          type: string
        execution_id:
          type: string
        exit:
          type: integer
        seconds:
          type: integer
      required:
      - command
      - exit
      - seconds
      type: object
    Verified:
      properties:
        commands:
          items:
            $ref: "#/components/schemas/VerifiedCommand"
          type: array
        commit:
          description: The commit that the rev named.
          type: string
        content:
          type: string
        diagnostics:
          description: What may have put the answer out of date, such as a sync that is stuck.
          items:
            $ref: "#/components/schemas/Diagnostic"
          type: array
        gate:
          description: Absent for the top-level one.
          type: string
        gates:
          description: The gates that the policy declares.
          items:
            type: string
          type: array
        verified:
          description: Every command is verified.
          type: boolean
      required:
      - commands
      - content
      - diagnostics
      - verified
      type: object
    VerifiedCommand:
      properties:
        accepted:
          description: An admin has accepted that definition.
          type: boolean
        actor:
          type: string
        basis:
          allOf:
          - $ref: "#/components/schemas/Basis"
          description: "exact: it ran on this content. inputs: it is carried from other content with the same inputs. Absent where no run decides."
        definition_digest:
          description: Of the content's definition, where that is redefined.
          type: string
        execution_id:
          description: The evidence that decides. Absent if there is none.
          type: string
        finished_at:
          format: date-time
          type: string
        flaky:
          description: Some variant has both passed and failed on this content.
          type: boolean
        name:
          description: As it was asked for.
          type: string
        nearest_pass:
          allOf:
          - $ref: "#/components/schemas/NearestPass"
          description: The latest pass on other content, where none counts on this one.
        ran:
          description: "Only from `verify` and verify.run: this call ran it."
          type: boolean
        reason:
          description: Why it is not verified.
          type: string
        redefined:
          description: The content defines it otherwise than both the served file and its own merge base with the default branch.
          type: boolean
        source:
          $ref: "#/components/schemas/Source"
        state:
          allOf:
          - $ref: "#/components/schemas/CheckState"
          description: passed, failed, or unproven where no run counts.
        suggestion:
          description: What to run.
          type: string
        undeclared_reads:
          description: The files outside its inputs that keep its passes from carrying.
          items:
            type: string
          type: array
        variants:
          description: The latest evidence of each variant that was seen.
          items:
            $ref: "#/components/schemas/VerifiedVariant"
          type: array
        verified:
          type: boolean
        watched:
          description: Every file that the run opened was seen.
          type: boolean
        will_not_carry:
          description: Why a pass on this content will not carry to another with the same inputs.
          type: string
      required:
      - flaky
      - name
      - redefined
      - state
      - variants
      - verified
      - watched
      type: object
    VerifiedVariant:
      properties:
        basis:
          $ref: "#/components/schemas/Basis"
        execution_id:
          type: string
        flaky:
          type: boolean
        passed:
          type: boolean
        variant:
          description: Absent for runs without one.
          type: string
      required:
      - basis
      - execution_id
      - flaky
      - passed
      type: object
    Why:
      properties:
        also_failed:
          description: Other failed runs that the one asked about started.
          items:
            type: string
          type: array
        changes:
          $ref: "#/components/schemas/WhyChanges"
        commit:
          type: string
        differences:
          description: What sets the two runs apart, beside their files.
          items:
            $ref: "#/components/schemas/WhyDifference"
          type: array
        execution_id:
          description: The run that is explained. It is a child of the one that was asked about, where that failed through it.
          type: string
        failed_tests:
          items:
            $ref: "#/components/schemas/Test"
          type: array
        history_missing:
          description: The server lacks the failed run's commit, or the start of its history.
          type: boolean
        log:
          description: The log's telling lines, where no failed test has a message. A line of … stands for lines left out.
          items:
            type: string
          type: array
        more:
          description: Command lines that tell more.
          items:
            type: string
          type: array
        notes:
          description: What could not be learned, and whatever else bears on the answer.
          items:
            type: string
          type: array
        pass:
          allOf:
          - $ref: "#/components/schemas/WhyPass"
          description: The nearest pass in this history. Absent if none was found.
        passed_since:
          description: A later run like it that passed in the same checkout.
          type: string
        state:
          $ref: "#/components/schemas/State"
        step:
          allOf:
          - $ref: "#/components/schemas/DefinedStep"
          description: The step that failed, with its command line where that was recorded.
        summary:
          description: How it ended, in one sentence.
          type: string
        tests:
          allOf:
          - $ref: "#/components/schemas/TestCounts"
          description: Absent if no results were read.
        title:
          type: string
      required:
      - execution_id
      - state
      - summary
      - title
      type: object
    WhyChanges:
      properties:
        commit_count:
          type: integer
        commits:
          description: Newest first.
          items:
            $ref: "#/components/schemas/WhyCommit"
          type: array
        dirty:
          allOf:
          - $ref: "#/components/schemas/WhyPaths"
          description: What was uncommitted in the failed run, and in the pass.
        pass_dirty:
          $ref: "#/components/schemas/WhyPaths"
        paths:
          allOf:
          - $ref: "#/components/schemas/WhyPaths"
          description: The paths on which the two commits differ.
        scoped:
          description: Only what the command's inputs take in is listed.
          type: boolean
        unknown:
          description: What could not be compared, and why.
          items:
            type: string
          type: array
      type: object
    WhyCommit:
      properties:
        id:
          type: string
        subject:
          type: string
      required:
      - id
      - subject
      type: object
    WhyDifference:
      properties:
        failed:
          type: string
        passed:
          type: string
        what:
          description: Such as "step build", "fact go", "system" or "host".
          type: string
      required:
      - failed
      - passed
      - what
      type: object
    WhyPass:
      properties:
        commit:
          description: The commit of this history that it stands for. Absent for the same content.
          type: string
        dirty:
          description: It ran on that commit with uncommitted changes, and not on its content.
          type: boolean
        execution_id:
          type: string
        finished_at:
          format: date-time
          type: string
        relation:
          $ref: "#/components/schemas/WhyRelation"
        where:
          description: Where it passed, as a phrase that follows "passed".
          type: string
      required:
      - execution_id
      - relation
      - where
      type: object
    WhyPaths:
      properties:
        count:
          type: integer
        items:
          items:
            type: string
          type: array
        outside:
          description: How many more lie outside the command's inputs.
          type: integer
      required:
      - count
      - items
      type: object
    WhyRelation:
      enum:
      - same_content
      - same_commit
      - ancestor
      type: string
      x-enum-varnames:
      - SameContent
      - SameCommit
      - Ancestor
    Worker:
      properties:
        host:
          type: string
        id:
          example: 4242@build-1/k3j9x0
          type: string
        polled_at:
          description: When it last asked for work. A busy worker does not ask.
          format: date-time
          type: string
        running:
          description: The ids of its executions.
          items:
            type: string
          type: array
      required:
      - host
      - id
      - running
      type: object
    repository.SyncOutput:
      properties:
        from:
          type: string
        head:
          type: string
        kept_ref:
          type: string
        pulled:
          type: integer
        pushed:
          type: string
        rebased:
          type: integer
        to:
          type: string
        upstream:
          type: string
      required:
      - from
      - pulled
      - rebased
      - to
      - upstream
      type: object
    task.Origin:
      properties:
        actor:
          type: string
        at:
          format: date-time
          type: string
        branch:
          type: string
        commit:
          type: string
        execution_id:
          description: An imported line has none.
          type: string
        task_id:
          type: string
      required:
      - at
      type: object
  securitySchemes:
    token:
      scheme: bearer
      type: http
info:
  contact: {}
  description: |-
    What ran, on which commit, what did it change, and what proves that the work is done?
    
    Bodies are JSON, whatever their Content-Type. Unknown fields and query parameters are refused.
    The headers `Majordomus-Client` (http, cli, mcp or cockpit), `Majordomus-Agent` and `Majordomus-Task` say who calls, and for which task.
  license:
    name: MIT
  title: Majordomus
  version: "1"
openapi: 3.0.3
paths:
  /advisors:
    get:
      description: "Lists the declared advisors: whether each is installed, its calls today, and how its last call went. Needs the role viewer."
      operationId: advisor.list
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AdvisorList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List the advisors
      tags:
      - advisors
  /advisors/consult:
    post:
      description: Asks other models, side by side, to argue against a plan or to answer a question. Each answer is held to one schema. It succeeds if one advisor answered. Needs the role operator.
      operationId: advisor.consult
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                advisors:
                  description: Whom to ask. The default is all that are declared.
                  items:
                    type: string
                  type: array
                assumptions:
                  description: What you take for granted and have not checked.
                  items:
                    type: string
                  type: array
                facts:
                  description: What you have observed.
                  items:
                    type: string
                  type: array
                hypothesis:
                  description: What you believe now, for them to argue against.
                  type: string
                question:
                  description: What to ask. Say all that the advisors need to know.
                  pattern: "\\S"
                  type: string
                  x-media-type: text/markdown
              required:
              - question
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/ConsultOutput"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Consult the advisors
      tags:
      - advisors
  /attestations:
    get:
      description: The attestations that were issued, newest first. Each tells how a commit stood then, and not how it stands now. Needs the role viewer.
      operationId: attestations.list
      parameters:
      - description: "Only those of this commit: its full id, or a name that the server's checkout knows."
        in: query
        name: commit
        schema:
          type: string
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: The next_cursor of the page before.
        in: query
        name: cursor
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AttestationList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List attestations
      tags:
      - attestations
    post:
      description: Signs an in-toto statement that a commit passes a gate, with the runs and ledger proofs that it rests on, and keeps it. A commit that is not verified gets none. Needs the role operator.
      operationId: attestations.create
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                gate:
                  description: A gate of the server's majordomus.yaml. The default is its top-level keys.
                  pattern: "\\S"
                  type: string
                rev:
                  description: A commit, branch or tag that the server's checkout knows. Not HEAD, which means something else in every checkout.
                  pattern: "\\S"
                  type: string
              required:
              - rev
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Execution"
          description: Its output is an Attestation, whose id is the execution's.
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Attest a commit
      tags:
      - attestations
  /attestations/{id}:
    get:
      description: One attestation, with its statement. `majordomus attest get ID` and GET /attestations/{id}/envelope give the signed file. Needs the role viewer.
      operationId: attestations.get
      parameters:
      - description: The attestation's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AttestationDetail"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Get an attestation
      tags:
      - attestations
  /attestations/{id}/envelope:
    get:
      description: Its DSSE envelope, byte for byte as it was issued.
      operationId: attestations.envelope
      parameters:
      - description: The attestation's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Download an attestation
      tags:
      - attestations
  /backup:
    get:
      description: "Needs the role admin. It is a SQLite file that holds everything acknowledged before the request, and `majordomus restore` reads it. Backups take turns: one waits until the last has been downloaded."
      operationId: backup
      responses:
        "200":
          content:
            application/vnd.sqlite3:
              schema:
                type: string
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Download a backup
      tags:
      - server
  /branches:
    get:
      description: Lists the branches that are ahead of the default branch, newest first, each with the verdict of its head. Needs the role viewer.
      operationId: commits.branches
      parameters:
      - description: A gate of the server's majordomus.yaml. The default is its top-level keys.
        in: query
        name: gate
        schema:
          type: string
      - description: The most branches to return.
        in: query
        name: limit
        schema:
          default: 20
          maximum: 100
          minimum: 1
          type: integer
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CommitBranches"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List branches with unmerged work
      tags:
      - commits
  /brief:
    get:
      description: "Tells where your checkout stands, in at most 4 KB: its task and issue or else the next issue, the newest handover, decisions, questions, what is unverified, the last failure, and others' overlapping tasks. Needs the role viewer."
      operationId: brief
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Brief"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Get the brief
      tags:
      - tasks
  /capabilities:
    get:
      description: Everything that POST /executions can start, in one page.
      operationId: capabilities.list
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CapabilityList"
          description: OK
        "304":
          description: It still has the ETag in If-None-Match.
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List the capabilities
      tags:
      - capabilities
  /capabilities/{id}:
    get:
      operationId: capabilities.get
      parameters:
      - description: The capability's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Capability"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Get a capability
      tags:
      - capabilities
  /capabilities/{id}/call:
    post:
      description: Calls a capability of the kind `direct` with its input as the body, and records nothing. It serves a client that knows only the registry.
      operationId: capabilities.call
      parameters:
      - description: The capability's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
        description: Must fit its input schema.
        x-originalParamName: input
      responses:
        "200":
          content:
            application/json:
              schema:
                type: object
          description: Fits its output schema.
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Call a direct capability
      tags:
      - capabilities
  /cli:
    get:
      description: It is the program that runs, even if an upgrade has since replaced its file.
      operationId: downloadCLI
      parameters:
      - description: The caller's system and architecture, as Go names them, such as linux/amd64. Any but the server's is not_found.
        in: query
        name: platform
        schema:
          type: string
      responses:
        "200":
          content:
            application/octet-stream:
              schema:
                type: string
          description: OK
          headers:
            Majordomus-Platform:
              description: Its system and architecture
              schema:
                type: string
            Majordomus-Sha256:
              description: The program's SHA-256, in hex
              schema:
                type: string
            Majordomus-Version:
              description: Its version
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Download the server's own program
      tags:
      - server
  /commits:
    get:
      description: "Lists a branch's commits, newest first, each with its verdict and a cell for each check: exact, carried, failed, running or never run. Needs the role viewer."
      operationId: commits.list
      parameters:
      - description: A branch, tag or commit that the server's checkout knows. Without it, the default branch.
        in: query
        name: rev
        schema:
          type: string
      - description: A gate of the server's majordomus.yaml. The default is its top-level keys.
        in: query
        name: gate
        schema:
          type: string
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 200
          minimum: 1
          type: integer
      - description: The next_cursor of the page before.
        in: query
        name: cursor
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CommitGrid"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List commits against their checks
      tags:
      - commits
  /commits/{rev}:
    get:
      description: Returns a commit, its content and its verdict under each gate. executions.list with that content finds its runs. Needs the role viewer.
      operationId: commits.show
      parameters:
      - description: A commit, branch or tag that the server's checkout knows. In a path, write a slash as %2F.
        in: path
        name: rev
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CommitDetail"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Show a commit
      tags:
      - commits
  /decisions:
    get:
      description: Lists decisions, newest first. Needs the role viewer.
      operationId: decision.list
      parameters:
      - description: Only those of this task id.
        in: query
        name: task
        schema:
          type: string
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: The next_cursor of the page before.
        in: query
        name: cursor
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DecisionList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List decisions
      tags:
      - tasks
    post:
      description: Records a decision and why it was made. Needs the role operator.
      operationId: decision.record
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                checkout:
                  additionalProperties: false
                  description: The caller's checkout, which the CLI and majordomus mcp fill in. Left out, the server's own is meant.
                  properties:
                    branch:
                      type: string
                    changed:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    clean:
                      type: boolean
                    commit:
                      type: string
                    content:
                      type: string
                    definitions:
                      additionalProperties:
                        additionalProperties: false
                        properties:
                          base_commit:
                            type: string
                          base_digest:
                            type: string
                          digest:
                            type: string
                          fingerprint:
                            type: string
                          inputs_digest:
                            type: string
                          needs:
                            items:
                              type: string
                            type: array
                        type: object
                      type: object
                    dirty:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    fork:
                      type: string
                    host:
                      type: string
                    lineage:
                      type: string
                    path:
                      type: string
                    unknown:
                      type: string
                  required:
                  - host
                  - path
                  type: object
                decision:
                  description: What was decided.
                  pattern: "\\S"
                  type: string
                task_id:
                  description: The task. The CLI and majordomus mcp know their checkout's.
                  type: string
                why:
                  description: The reason, for whoever wonders later.
                  pattern: "\\S"
                  type: string
              required:
              - decision
              - why
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/Decision"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Record a decision
      tags:
      - tasks
  /deliveries:
    get:
      description: Lists the commit statuses and notices of the last 14 days, newest first, and says how sending to each target goes. Needs the role viewer.
      operationId: deliveries.list
      parameters:
      - description: Only those in this state.
        in: query
        name: state
        schema:
          enum:
          - waiting
          - sent
          - failed
          type: string
      - description: Only those to the target of this name.
        in: query
        name: target
        schema:
          type: string
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: The next_cursor of the page before.
        in: query
        name: cursor
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DeliveryList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List deliveries
      tags:
      - deliveries
  /deliveries/resend:
    post:
      description: Sends one delivery again, or with no id all that failed. What waits for its next attempt is tried at once. Needs the role operator.
      operationId: deliveries.resend
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  description: One delivery. The default is all that failed or wait.
                  minimum: 1
                  type: integer
                target:
                  description: Only those to the target of this name.
                  type: string
              type: object
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Execution"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Send deliveries again
      tags:
      - deliveries
  /events:
    get:
      description: A stream of unnamed messages, each a notice that something is worth reading again. A stream that cannot resume, or a new one, opens with the topic `reset`.
      operationId: events
      parameters:
      - description: The id of the last message that was seen.
        in: query
        name: cursor
        schema:
          type: string
      - description: The same, as an EventSource sends it.
        in: header
        name: Last-Event-ID
        schema:
          type: string
      responses:
        "200":
          content:
            text/event-stream:
              schema:
                $ref: "#/components/schemas/Notice"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Follow what changes
      tags:
      - server
  /evidence/accept:
    post:
      description: "Lets one definition of a command count under a gate with `definitions: served`, and lets verify.run run it. Needs the role admin."
      operationId: evidence.accept
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                command:
                  description: The command's name.
                  type: string
                digest:
                  description: The definition_digest, as a run or a verified answer has it.
                  type: string
                id:
                  description: An execution whose definition to accept. Give this, or command and digest.
                  type: string
                why:
                  description: The reason, which stays on its runs.
                  maxLength: 2000
                  type: string
              type: object
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Execution"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Accept a definition
      tags:
      - evidence
  /evidence/forget:
    post:
      description: Forgets the undeclared reads of the runs in a person's checkout, as `majordomus verify --forget` does for those of an editor or a search. Needs the role reporter.
      operationId: evidence.forget
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                host:
                  description: The checkout's machine, as its runs have it.
                  type: string
                path:
                  description: The checkout's folder there.
                  type: string
              required:
              - host
              - path
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Execution"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Forget a checkout's undeclared reads
      tags:
      - evidence
  /evidence/retract:
    post:
      description: Withdraws a run from the evidence, for good. Withdrawing a failure revives no earlier pass. Needs the role admin.
      operationId: evidence.retract
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  description: The execution to withdraw.
                  type: string
                why:
                  description: The reason, which stays on the run.
                  maxLength: 2000
                  pattern: "\\S"
                  type: string
              required:
              - id
              - why
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Execution"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Retract a run
      tags:
      - evidence
  /executions:
    get:
      description: "Lists executions, newest first, without their changed paths. Filters combine: ask which runs changed a path, or which ran on a commit. Needs the role viewer."
      operationId: executions.list
      parameters:
      - description: Only runs of this capability id, such as command.test.
        in: query
        name: capability
        schema:
          type: string
      - description: Only those in this state.
        in: query
        name: state
        schema:
          enum:
          - queued
          - running
          - cancelling
          - succeeded
          - failed
          - cancelled
          type: string
      - description: Only those that are queued for this.
        in: query
        name: awaiting
        schema:
          enum:
          - approval
          type: string
      - description: Only those that this user or token started.
        in: query
        name: actor
        schema:
          type: string
      - description: Only those of this task id.
        in: query
        name: task
        schema:
          type: string
      - description: Only those that started on this branch.
        in: query
        name: branch
        schema:
          type: string
      - description: "Only those created since then: 90m, 7d, a date or an ISO time."
        in: query
        name: since
        schema:
          type: string
      - description: Only those created then or earlier. A date takes in its whole day.
        in: query
        name: until
        schema:
          type: string
      - description: Only those that started on this commit, or ran for a pull request with this head. A prefix is enough.
        in: query
        name: commit
        schema:
          type: string
      - description: Only those during which HEAD moved to this commit. A prefix is enough.
        in: query
        name: moved_to
        schema:
          type: string
      - description: Only those that started on this content, whichever commit had it. A prefix is enough.
        in: query
        name: content
        schema:
          type: string
      - description: Only those that changed this file, or something in this folder. It starts at the root, and is no pattern.
        in: query
        name: path
        schema:
          type: string
      - description: Only those that this execution started.
        in: query
        name: parent
        schema:
          type: string
      - description: Only runs of declared commands and of exec's programs, and no writes of records.
        in: query
        name: commands
        schema:
          type: boolean
      - description: What newest means. The default is created; ended leaves out those that have not.
        in: query
        name: order
        schema:
          enum:
          - created
          - ended
          type: string
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: The next_cursor of the page before.
        in: query
        name: cursor
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ExecutionList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List executions
      tags:
      - executions
    post:
      description: Input that fails the capability's schema starts nothing. An execution that has ended is answered with 200, however it ended.
      operationId: executions.start
      parameters:
      - description: How long to wait for its end, such as 30s.
        in: query
        name: wait
        schema:
          type: string
      - description: A retry with the same key returns the same execution.
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ExecutionRequest"
        description: What to run.
        required: true
        x-originalParamName: request
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Execution"
          description: It has ended.
          headers:
            Location:
              description: The execution's URL.
              schema:
                type: string
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Execution"
          description: It is queued or running.
          headers:
            Location:
              description: The execution's URL.
              schema:
                type: string
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Start an execution
      tags:
      - executions
  /executions/{id}:
    get:
      description: "Returns one execution: its state, input and output, the commit and tree that it ran on, and the paths that it changed. It can wait for the end. Needs the role viewer."
      operationId: executions.get
      parameters:
      - description: The execution's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      - description: How long to wait for its end, such as 30s.
        in: query
        name: wait
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Execution"
          description: OK
        "302":
          description: A browser that asks for HTML is sent to the Cockpit.
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Get an execution
      tags:
      - executions
  /executions/{id}/approve:
    post:
      description: Lets an execution that awaits approval run, once. The approver is another person than its caller. Needs the role operator.
      operationId: executions.approve
      parameters:
      - description: The execution's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                why:
                  description: The reason, which the record keeps.
                  maxLength: 2000
                  type: string
              type: object
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/ApprovalDecision"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Approve an execution
      tags:
      - executions
  /executions/{id}/cancel:
    post:
      description: Stops an execution, its processes and all that it started. Cancelling one that has ended changes nothing. A reporter may cancel only its own reports. Needs the role reporter.
      operationId: executions.cancel
      parameters:
      - description: The execution's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Execution"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Cancel an execution
      tags:
      - executions
  /executions/{id}/events:
    get:
      description: "With `Accept: text/event-stream` the answer is a stream: each message has an event's sequence as its id, its type as its name, and its JSON as its data. The stream closes after the last event."
      operationId: executions.events
      parameters:
      - description: The execution's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      - description: The sequence to start after.
        in: query
        name: cursor
        schema:
          type: string
      - description: The most items in a list.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: The sequence to resume a stream after.
        in: header
        name: Last-Event-ID
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/EventList"
          description: OK
        "204":
          description: A stream was asked to resume after its last event.
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List or follow an execution's events
      tags:
      - executions
  /executions/{id}/log:
    get:
      description: The log's exact bytes so far, both streams in the order in which they were read.
      operationId: executions.download
      parameters:
      - description: The execution's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      - description: The byte to start at.
        in: query
        name: offset
        schema:
          type: integer
      responses:
        "200":
          content:
            text/plain:
              schema:
                type: string
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Download an execution's log
      tags:
      - executions
  /executions/{id}/reject:
    post:
      description: Ends an execution that awaits approval. Needs the role operator.
      operationId: executions.reject
      parameters:
      - description: The execution's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                why:
                  description: The reason, which the record keeps.
                  maxLength: 2000
                  type: string
              type: object
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/ApprovalDecision"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Reject an execution
      tags:
      - executions
  /executions/{id}/tests:
    get:
      description: Lists the tests of an ended run, failures first, with their messages. For a run on a branch, it also says which tests that passed on the default branch are gone or skipped. Needs the role viewer.
      operationId: executions.tests
      parameters:
      - description: The execution's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      - description: Only the tests with this outcome.
        in: query
        name: outcome
        schema:
          enum:
          - failed
          - skipped
          - passed
          type: string
      - description: Only those with this text in their suite or name.
        in: query
        name: name
        schema:
          type: string
      - description: The full id of the commit at which the run's branch left the default branch. It is used if the server lacks the run's commit.
        in: query
        name: fork
        schema:
          pattern: ^[0-9a-f]{40,64}$
          type: string
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: The next_cursor of the page before.
        in: query
        name: cursor
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TestPage"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List an execution's tests
      tags:
      - executions
  /forge:
    get:
      description: Says which forge gets the commits' statuses, how many heads are followed, why the last look at it failed, and what in the set-up should be mended. Needs the role viewer.
      operationId: forge.status
      parameters:
      - description: Also try the token against the forge, which sets no status. It needs the role operator.
        in: query
        name: check_token
        schema:
          type: boolean
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ForgeStatus"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Show the forge
      tags:
      - forge
  /handover:
    get:
      description: Returns the newest handover for a branch, and how far HEAD has moved since. Needs the role viewer.
      operationId: task.resolve
      parameters:
      - description: The default is your checkout's branch, or over HTTP the served one.
        in: query
        name: branch
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ResolvedHandover"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Find the newest handover
      tags:
      - tasks
  /healthz:
    get:
      description: It answers 503, and says why, once its database is no longer in its data folder.
      operationId: health
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Check that the server is alive
      tags:
      - server
  /history:
    get:
      description: The newest ledger lines that match, oldest first. The answer is streamed, so it has no limit on its size.
      operationId: history
      parameters:
      - description: How many of the newest. 0 is all.
        in: query
        name: limit
        schema:
          default: 20
          minimum: 0
          type: integer
      - description: Every line that matches.
        in: query
        name: all
        schema:
          type: boolean
      - description: The next_cursor of the newer page.
        in: query
        name: cursor
        schema:
          type: string
      - description: jsonl gives the lines verbatim, and the rest in headers.
        in: query
        name: format
        schema:
          enum:
          - json
          - jsonl
          type: string
      - description: Only the lines of this task id.
        in: query
        name: task
        schema:
          type: string
      - description: Only the lines of this event, such as task.finished.
        in: query
        name: event
        schema:
          type: string
      - description: "Only lines of this time or later: 90m, 7d, a date or an ISO time."
        in: query
        name: since
        schema:
          type: string
      - description: Only lines of this time or earlier. A date takes in its whole day.
        in: query
        name: until
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/History"
          description: OK
          headers:
            Majordomus-Damaged:
              description: How many damaged lines nobody has acknowledged.
              schema:
                type: integer
            Majordomus-More:
              description: Older lines match too.
              schema:
                type: boolean
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Tell the history
      tags:
      - ledger
  /hooks/forge:
    post:
      description: "Takes the push and pull-request events of the configured forge, as JSON. It needs no token: the delivery must be signed with `forge.webhook_secret`."
      operationId: forge.hook
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/HookReceipt"
          description: Accepted
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Take a hook from the forge
      tags:
      - forge
  /intents:
    get:
      description: Lists the plan's intents, each with the execution that proposed it and the milestones that serve it. Needs the role viewer.
      operationId: intent.list
      parameters:
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: The next_cursor of the page before.
        in: query
        name: cursor
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/IntentList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List intents
      tags:
      - plan
    post:
      description: "Adds an intent: something that should be true of the product. It writes the served checkout's plan, whichever checkout the caller is in. Needs the role operator."
      operationId: intent.propose
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  description: Its id. The default is made from the statement.
                  pattern: ^[a-z][a-z0-9-]{0,79}$
                  type: string
                statement:
                  description: What should be true, in a sentence or two.
                  pattern: "\\S"
                  type: string
                title:
                  description: A short name. The default is the statement's start.
                  type: string
              required:
              - statement
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/IntentProposed"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Propose an intent
      tags:
      - plan
  /keys:
    get:
      description: Returns the public keys that check this server's ledger heads and attestations, retired ones too. Needs the role viewer.
      operationId: keys.list
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SigningKeyList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List the signing keys
      tags:
      - ledger
  /ledger:
    get:
      description: Every line's exact bytes, in order of arrival.
      operationId: ledger.export
      responses:
        "200":
          content:
            application/x-ndjson:
              schema:
                type: string
          description: OK
          headers:
            Majordomus-Lines:
              description: How many lines follow.
              schema:
                type: integer
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Export the ledger
      tags:
      - ledger
    post:
      description: Adds the lines of a ledger file that are not in the ledger yet, and keeps its damaged lines aside. Needs the role admin.
      operationId: ledger.import
      parameters:
      - description: The name of the file, kept beside its damaged lines.
        in: query
        name: source
        schema:
          type: string
      requestBody:
        content:
          application/x-ndjson:
            schema:
              type: string
        description: "A ledger file of up to 2 GiB. With curl, use --data-binary or -T: -d drops the line ends."
        required: true
        x-originalParamName: file
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Execution"
          description: Its output has imported, duplicates and damaged.
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Import a ledger
      tags:
      - ledger
  /ledger/acknowledge:
    post:
      description: Stops the warning about the damaged lines that are known now, once a person has looked at them. Their bytes are kept. Needs the role operator.
      operationId: ledger.acknowledge
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Execution"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Acknowledge damaged lines
      tags:
      - ledger
  /ledger/audit:
    post:
      description: Checks each ledger line against its hash, each execution and log against its line, and that the ledger only grew since earlier heads. It fails as unmet, and says where. Needs the role operator.
      operationId: ledger.audit
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                heads:
                  description: Earlier heads, each as the note that ledger.head gave. That of the last intact audit is added, and those that the last audit failed against.
                  items:
                    type: string
                  maxItems: 1000
                  type: array
                restored:
                  description: "A backup was restored: leave out the heads that the last audit failed against. It needs the role admin."
                  type: boolean
              type: object
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Execution"
          description: Its output is the report. An audit with findings fails as unmet, and its execution has the report too.
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Audit the ledger
      tags:
      - ledger
  /ledger/damaged:
    get:
      description: Lists the lines of imported files that could not be read, each with its source, line number and reason. Needs the role viewer.
      operationId: ledger.damaged
      parameters:
      - description: List the acknowledged ones too.
        in: query
        name: acknowledged
        schema:
          type: boolean
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: The next_cursor of the page before.
        in: query
        name: cursor
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DamageList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List damaged lines
      tags:
      - ledger
  /ledger/damaged/{id}:
    get:
      description: Its exact bytes, or the first 8 MiB of a longer one.
      operationId: ledger.salvage
      parameters:
      - description: The damaged line's id.
        in: path
        name: id
        required: true
        schema:
          type: integer
      responses:
        "200":
          content:
            application/octet-stream:
              schema:
                type: string
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Download a damaged line
      tags:
      - ledger
  /ledger/head:
    get:
      description: "Returns the ledger's size and root hash, signed. Keep it elsewhere: an audit against it shows whether anything up to now was changed. Needs the role viewer."
      operationId: ledger.head
      parameters:
      - description: The size of an earlier head. The answer then has the proof that the ledger only grew since.
        in: query
        name: since
        schema:
          type: integer
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/LedgerHead"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Sign the ledger's head
      tags:
      - ledger
  /ledger/notes:
    post:
      description: Keeps the checkpoints and handovers that lie beside a ledger file, under their names. Needs the role admin.
      operationId: ledger.import_notes
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ImportedNotes"
        description: The files, each with its name.
        required: true
        x-originalParamName: notes
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/NotesOutput"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Import notes
      tags:
      - ledger
  /logins:
    post:
      description: Needs no token. A person confirms the code at /cockpit/login/{code} within ten minutes.
      operationId: logins.begin
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/LoginRequest"
        description: The machine that asks.
        required: true
        x-originalParamName: request
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/NewLogin"
          description: Created
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Ask for a personal token
      tags:
      - session
  /logins/{code}:
    get:
      operationId: logins.get
      parameters:
      - description: The login's code.
        in: path
        name: code
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Login"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Show which machine waits under a code
      tags:
      - session
  /logins/{code}/confirm:
    post:
      description: Needs the cookie of a sign-in through the provider. No token can confirm.
      operationId: logins.confirm
      parameters:
      - description: The login's code.
        in: path
        name: code
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Login"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Let a machine act as you
      tags:
      - session
  /logins/{code}/token:
    post:
      description: "Needs no token. It waits up to 20 seconds: ask again while the answer has no token."
      operationId: logins.collect
      parameters:
      - description: The login's code.
        in: path
        name: code
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/LoginClaim"
        description: The secret that came with the code.
        required: true
        x-originalParamName: request
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/LoginOutcome"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Wait for a login's personal token
      tags:
      - session
  /metrics:
    get:
      operationId: metrics
      responses:
        "200":
          content:
            text/plain:
              schema:
                type: string
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Read the metrics, in Prometheus's text format
      tags:
      - server
  /notes/{name}:
    get:
      description: Returns the body of a checkpoint, a handover or a closing note. Needs the role viewer.
      operationId: task.note
      parameters:
      - description: The note's name.
        in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/NoteText"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Read a note
      tags:
      - tasks
  /plan:
    get:
      description: Returns the milestones with their progress, and the next issue. Needs the role viewer.
      operationId: plan.status
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PlanOverview"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Plan status
      tags:
      - plan
    post:
      description: Adds an issue or a milestone. It writes the served checkout's plan, whichever checkout the caller is in. Needs the role operator.
      operationId: plan.create
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                acceptance_criteria:
                  description: What must hold when it is done.
                  items:
                    pattern: "\\S"
                    type: string
                  minItems: 1
                  type: array
                current_state:
                  description: How things are.
                  type: string
                depends_on:
                  description: The ids of the issues, or for a milestone the milestones, that must be DONE first.
                  items:
                    type: string
                  type: array
                desired_state:
                  description: How they should be.
                  type: string
                evidence_required:
                  description: The tokens that evidence must cover. A new record's default is the one token validation.
                  items:
                    pattern: "^[^\\s,]+$"
                    type: string
                  type: array
                id:
                  description: Its id. The default is the next number, as in I0007 or M002.
                  pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,79}$
                  type: string
                kind:
                  description: What to create. The default is an issue.
                  enum:
                  - issue
                  - milestone
                  type: string
                milestone:
                  description: An issue's milestone. A new issue's default is the active one.
                  type: string
                non_scope:
                  description: What the work leaves alone.
                  items:
                    type: string
                  type: array
                objective:
                  description: What an issue is to achieve.
                  type: string
                order:
                  description: A milestone's place among those of its rank. A new one comes last.
                  type: integer
                outcome:
                  description: What is true once a milestone is done.
                  type: string
                owner:
                  description: Who looks after an issue.
                  type: string
                parallel_safe:
                  description: Whether an issue may be worked on beside others. Absent is yes.
                  type: boolean
                priority:
                  description: From p0, the most urgent, to p3. A new record's default is p2.
                  enum:
                  - p0
                  - p1
                  - p2
                  - p3
                  type: string
                problem:
                  description: What a milestone solves.
                  type: string
                profile:
                  description: The profile of a task on an issue. A new issue's default is implementation.
                  type: string
                risk:
                  description: What could go wrong with an issue.
                  type: string
                risks:
                  description: What could go wrong with a milestone.
                  items:
                    type: string
                  type: array
                scope:
                  description: The paths that the work may change.
                  items:
                    type: string
                  type: array
                serves:
                  description: "What an issue serves, each as intent#criterion."
                  items:
                    type: string
                  type: array
                slug:
                  description: A short name. A new record's default is made from its title.
                  type: string
                title:
                  description: What it is, in a line.
                  pattern: "\\S"
                  type: string
                validation:
                  description: The shell commands that show that. The server never runs them.
                  items:
                    pattern: "\\S"
                    type: string
                  minItems: 1
                  type: array
                why:
                  description: Why an issue matters.
                  type: string
              required:
              - title
              - acceptance_criteria
              - validation
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/PlanWritten"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Create an issue or a milestone
      tags:
      - plan
  /plan/blocked:
    get:
      description: Lists the issues that wait, and for what. Needs the role viewer.
      operationId: plan.blocked
      parameters:
      - description: Only the issues of this milestone.
        in: query
        name: milestone
        schema:
          type: string
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: The next_cursor of the page before.
        in: query
        name: cursor
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PlanList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List blocked issues
      tags:
      - plan
  /plan/graph:
    get:
      description: Draws the issues and their dependencies as a Mermaid flowchart. Needs the role viewer.
      operationId: plan.graph
      parameters:
      - description: Only the issues of this milestone.
        in: query
        name: milestone
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PlanGraph"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Plan graph
      tags:
      - plan
  /plan/issues:
    get:
      description: Lists the plan's issues by wave, priority and id, with who holds each. Needs the role viewer.
      operationId: plan.list
      parameters:
      - description: Only those that are BLOCKED, READY, ACTIVE, VERIFY, DONE or CANCELLED.
        in: query
        name: status
        schema:
          type: string
      - description: Only those that you hold, or that you own and nobody holds.
        in: query
        name: mine
        schema:
          type: boolean
      - description: Only those with each of these words in their id, title, objective, criteria or owner.
        in: query
        name: search
        schema:
          type: string
      - description: Only the issues of this milestone.
        in: query
        name: milestone
        schema:
          type: string
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: The next_cursor of the page before.
        in: query
        name: cursor
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PlanList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List issues
      tags:
      - plan
  /plan/issues/{id}:
    get:
      description: Returns an issue or a milestone with its status, its evidence, and the moves that are allowed. Needs the role viewer.
      operationId: plan.show
      parameters:
      - description: The id of an issue or a milestone.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PlanDetail"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Show an issue
      tags:
      - plan
  /plan/issues/{id}/assign:
    post:
      description: Sets an issue's owner, who then also holds it if it has been started. It writes the served checkout's plan, whichever checkout the caller is in. Needs the role operator.
      operationId: plan.assign
      parameters:
      - description: The issue's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                owner:
                  description: A user's or a token's name. Empty is nobody.
                  type: string
              required:
              - owner
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/PlanWritten"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Assign an issue
      tags:
      - plan
  /plan/issues/{id}/cancel:
    post:
      description: Marks a record as cancelled. What depends on it stays BLOCKED. It writes the served checkout's plan, whichever checkout the caller is in. Needs the role operator.
      operationId: plan.cancel
      parameters:
      - description: The issue's id. A milestone can be cancelled and reopened too.
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                why:
                  description: The reason, which the ledger keeps.
                  type: string
              type: object
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/PlanWritten"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Cancel an issue or a milestone
      tags:
      - plan
  /plan/issues/{id}/confirm:
    post:
      description: Puts on the record that a commit on the default branch brought an issue's proven work in, though the merge altered its files. Needs the role operator.
      operationId: plan.confirm
      parameters:
      - description: The issue's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                commit:
                  description: The commit on the default branch that brought its work in.
                  pattern: ^[0-9a-f]{7,64}$
                  type: string
                why:
                  description: The reason, which the ledger keeps.
                  type: string
              required:
              - commit
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/PlanWritten"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Confirm where work landed
      tags:
      - plan
  /plan/issues/{id}/edit:
    post:
      description: Changes some keys of a record, and keeps all other bytes of its file. It writes the served checkout's plan, whichever checkout the caller is in. Needs the role operator.
      operationId: plan.edit
      parameters:
      - description: The id of an issue or a milestone.
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                digest:
                  description: The digest that plan.show gave. The edit is refused if the file has changed since.
                  type: string
                set:
                  additionalProperties: false
                  description: The keys to change. An empty text removes its key. Those left out stay as they are.
                  minProperties: 1
                  properties:
                    acceptance_criteria:
                      description: What must hold when it is done.
                      items:
                        pattern: "\\S"
                        type: string
                      minItems: 1
                      type: array
                    current_state:
                      description: How things are.
                      type: string
                    depends_on:
                      description: The ids of the issues, or for a milestone the milestones, that must be DONE first.
                      items:
                        type: string
                      type: array
                    desired_state:
                      description: How they should be.
                      type: string
                    evidence_required:
                      description: The tokens that evidence must cover. A new record's default is the one token validation.
                      items:
                        pattern: "^[^\\s,]+$"
                        type: string
                      minItems: 1
                      type: array
                    milestone:
                      description: An issue's milestone. A new issue's default is the active one.
                      type: string
                    non_scope:
                      description: What the work leaves alone.
                      items:
                        type: string
                      type: array
                    objective:
                      description: What an issue is to achieve.
                      type: string
                    order:
                      description: A milestone's place among those of its rank. A new one comes last.
                      type: integer
                    outcome:
                      description: What is true once a milestone is done.
                      type: string
                    owner:
                      description: Who looks after an issue.
                      type: string
                    parallel_safe:
                      description: Whether an issue may be worked on beside others. Absent is yes.
                      type: boolean
                    priority:
                      description: From p0, the most urgent, to p3. A new record's default is p2.
                      enum:
                      - p0
                      - p1
                      - p2
                      - p3
                      type: string
                    problem:
                      description: What a milestone solves.
                      type: string
                    profile:
                      description: The profile of a task on an issue. A new issue's default is implementation.
                      type: string
                    risk:
                      description: What could go wrong with an issue.
                      type: string
                    risks:
                      description: What could go wrong with a milestone.
                      items:
                        type: string
                      type: array
                    scope:
                      description: The paths that the work may change.
                      items:
                        type: string
                      type: array
                    serves:
                      description: "What an issue serves, each as intent#criterion."
                      items:
                        type: string
                      type: array
                    slug:
                      description: A short name. A new record's default is made from its title.
                      type: string
                    title:
                      description: What it is, in a line.
                      pattern: "\\S"
                      type: string
                    validation:
                      description: The shell commands that show that. The server never runs them.
                      items:
                        pattern: "\\S"
                        type: string
                      minItems: 1
                      type: array
                    why:
                      description: Why an issue matters.
                      type: string
                  type: object
              required:
              - digest
              - set
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/PlanWritten"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Edit an issue or a milestone
      tags:
      - plan
  /plan/issues/{id}/evidence:
    post:
      description: "Adds evidence for tokens that an issue or a milestone requires: an execution, a command or an artifact. It writes the served checkout's plan, whichever checkout the caller is in. Needs the role reporter."
      operationId: plan.evidence
      parameters:
      - description: The id of an issue or a milestone.
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                artifact:
                  description: A file or a link that shows it.
                  type: string
                command:
                  description: A command that was run.
                  type: string
                commit:
                  description: The commit that a claim is about.
                  pattern: ^[0-9a-f]{7,64}$
                  type: string
                covers:
                  description: The tokens that it covers, from the record's evidence_required.
                  items:
                    type: string
                  minItems: 1
                  type: array
                execution:
                  description: The id of a passing run of a declared command, or of plan prove for this record. That is proof; all else is a claim.
                  type: string
                result:
                  description: What came out. Alone, it is no evidence.
                  type: string
                type:
                  description: The default is artifact for an artifact, and otherwise test.
                  enum:
                  - test
                  - build
                  - ci
                  - artifact
                  - manual
                  type: string
                url:
                  description: Where to read more.
                  pattern: ^https?://
                  type: string
                work:
                  additionalProperties: false
                  description: The files that the execution's content has changed, which the CLI and majordomus mcp fill in.
                  properties:
                    base:
                      type: string
                    content:
                      type: string
                    files:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    unknown:
                      type: string
                  required:
                  - content
                  type: object
              required:
              - covers
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/PlanWritten"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Record evidence
      tags:
      - plan
  /plan/issues/{id}/proofs:
    get:
      description: Lists the runs that plan.evidence would accept for a record, newest first, each with the tokens that it would cover. Needs the role viewer.
      operationId: plan.proofs
      parameters:
      - description: The id of an issue or a milestone.
        in: path
        name: id
        required: true
        schema:
          type: string
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: The next_cursor of the page before.
        in: query
        name: cursor
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PlanOffers"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List possible proofs
      tags:
      - plan
  /plan/issues/{id}/release:
    post:
      description: Gives up a started issue, so that anyone can start it. Its evidence stays. It writes the served checkout's plan, whichever checkout the caller is in. Needs the role operator.
      operationId: plan.release
      parameters:
      - description: The issue's id. A milestone can be cancelled and reopened too.
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                why:
                  description: The reason, which the ledger keeps.
                  type: string
              type: object
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/PlanWritten"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Release an issue
      tags:
      - plan
  /plan/issues/{id}/reopen:
    post:
      description: Makes a cancelled or completed issue unstarted again. A completed one loses its evidence. It writes the served checkout's plan, whichever checkout the caller is in. Needs the role operator.
      operationId: plan.reopen
      parameters:
      - description: The issue's id. A milestone can be cancelled and reopened too.
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                why:
                  description: The reason, which the ledger keeps.
                  type: string
              type: object
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/PlanWritten"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Reopen an issue
      tags:
      - plan
  /plan/issues/{id}/transition:
    post:
      description: Stamps an issue as started, verified or completed, if its status allows that. It writes the served checkout's plan, whichever checkout the caller is in. Needs the role operator.
      operationId: plan.transition
      parameters:
      - description: The issue's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                checkout:
                  additionalProperties: false
                  description: The caller's checkout, which the CLI and majordomus mcp fill in. Left out, the server's own is meant.
                  properties:
                    branch:
                      type: string
                    changed:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    clean:
                      type: boolean
                    commit:
                      type: string
                    content:
                      type: string
                    definitions:
                      additionalProperties:
                        additionalProperties: false
                        properties:
                          base_commit:
                            type: string
                          base_digest:
                            type: string
                          digest:
                            type: string
                          fingerprint:
                            type: string
                          inputs_digest:
                            type: string
                          needs:
                            items:
                              type: string
                            type: array
                        type: object
                      type: object
                    dirty:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    fork:
                      type: string
                    host:
                      type: string
                    lineage:
                      type: string
                    path:
                      type: string
                    unknown:
                      type: string
                  required:
                  - host
                  - path
                  type: object
                move:
                  description: start needs READY; verify and done need ACTIVE or VERIFY; done also needs every token covered.
                  enum:
                  - start
                  - verify
                  - done
                  type: string
              required:
              - move
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/PlanWritten"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Move an issue
      tags:
      - plan
  /plan/next:
    get:
      description: Names the READY issue to take up next. It changes nothing; plan.claim also starts it. Needs the role viewer.
      operationId: plan.next
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PlanNext"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Next issue
      tags:
      - plan
    post:
      description: Starts the issue that plan.next names, in one step, so that no two callers get the same one. It writes the served checkout's plan, whichever checkout the caller is in. Needs the role operator.
      operationId: plan.claim
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                checkout:
                  additionalProperties: false
                  description: The caller's checkout, which the CLI and majordomus mcp fill in. Left out, the server's own is meant.
                  properties:
                    branch:
                      type: string
                    changed:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    clean:
                      type: boolean
                    commit:
                      type: string
                    content:
                      type: string
                    definitions:
                      additionalProperties:
                        additionalProperties: false
                        properties:
                          base_commit:
                            type: string
                          base_digest:
                            type: string
                          digest:
                            type: string
                          fingerprint:
                            type: string
                          inputs_digest:
                            type: string
                          needs:
                            items:
                              type: string
                            type: array
                        type: object
                      type: object
                    dirty:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    fork:
                      type: string
                    host:
                      type: string
                    lineage:
                      type: string
                    path:
                      type: string
                    unknown:
                      type: string
                  required:
                  - host
                  - path
                  type: object
              type: object
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/PlanWritten"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Start the next issue
      tags:
      - plan
  /plan/ready:
    get:
      description: Lists the issues that can be started. Needs the role viewer.
      operationId: plan.ready
      parameters:
      - description: Only the issues of this milestone.
        in: query
        name: milestone
        schema:
          type: string
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: The next_cursor of the page before.
        in: query
        name: cursor
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PlanList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List ready issues
      tags:
      - plan
  /plan/validate:
    get:
      description: Checks every file of the plan, and how they fit together. Look at `valid`. Needs the role viewer.
      operationId: plan.validate
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PlanValidation"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Validate the plan
      tags:
      - plan
  /plan/waves:
    get:
      description: Groups the issues by how deep their dependencies go. Needs the role viewer.
      operationId: plan.waves
      parameters:
      - description: Only the issues of this milestone.
        in: query
        name: milestone
        schema:
          type: string
      - description: Only those that you hold, or that you own and nobody holds.
        in: query
        name: mine
        schema:
          type: boolean
      - description: Only those with each of these words in their id, title, objective, criteria or owner.
        in: query
        name: search
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PlanWaves"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Plan waves
      tags:
      - plan
  /questions:
    get:
      description: Lists questions, newest first. Needs the role viewer.
      operationId: question.list
      parameters:
      - description: Only those of this task id.
        in: query
        name: task
        schema:
          type: string
      - description: Only those with no answer yet.
        in: query
        name: open
        schema:
          type: boolean
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: The next_cursor of the page before.
        in: query
        name: cursor
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/QuestionList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List questions
      tags:
      - tasks
    post:
      description: Records a question. While it is open, its task cannot be completed. Needs the role operator.
      operationId: question.open
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                checkout:
                  additionalProperties: false
                  description: The caller's checkout, which the CLI and majordomus mcp fill in. Left out, the server's own is meant.
                  properties:
                    branch:
                      type: string
                    changed:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    clean:
                      type: boolean
                    commit:
                      type: string
                    content:
                      type: string
                    definitions:
                      additionalProperties:
                        additionalProperties: false
                        properties:
                          base_commit:
                            type: string
                          base_digest:
                            type: string
                          digest:
                            type: string
                          fingerprint:
                            type: string
                          inputs_digest:
                            type: string
                          needs:
                            items:
                              type: string
                            type: array
                        type: object
                      type: object
                    dirty:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    fork:
                      type: string
                    host:
                      type: string
                    lineage:
                      type: string
                    path:
                      type: string
                    unknown:
                      type: string
                  required:
                  - host
                  - path
                  type: object
                question:
                  description: What must be known before the work can be completed.
                  pattern: "\\S"
                  type: string
                task_id:
                  description: The task. The CLI and majordomus mcp know their checkout's.
                  type: string
              required:
              - question
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/Question"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Open a question
      tags:
      - tasks
  /questions/{id}/resolve:
    post:
      description: Answers an open question, which then no longer blocks its task. Needs the role operator.
      operationId: question.resolve
      parameters:
      - description: The question's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                answer:
                  pattern: "\\S"
                  type: string
                checkout:
                  additionalProperties: false
                  description: The caller's checkout, which the CLI and majordomus mcp fill in. Left out, the server's own is meant.
                  properties:
                    branch:
                      type: string
                    changed:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    clean:
                      type: boolean
                    commit:
                      type: string
                    content:
                      type: string
                    definitions:
                      additionalProperties:
                        additionalProperties: false
                        properties:
                          base_commit:
                            type: string
                          base_digest:
                            type: string
                          digest:
                            type: string
                          fingerprint:
                            type: string
                          inputs_digest:
                            type: string
                          needs:
                            items:
                              type: string
                            type: array
                        type: object
                      type: object
                    dirty:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    fork:
                      type: string
                    host:
                      type: string
                    lineage:
                      type: string
                    path:
                      type: string
                    unknown:
                      type: string
                  required:
                  - host
                  - path
                  type: object
              required:
              - answer
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/Question"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Answer a question
      tags:
      - tasks
  /queues:
    get:
      description: Lists each queue with its commands, its workers and what they run. Needs the role viewer.
      operationId: queues.list
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/QueueList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List the queues
      tags:
      - workers
  /reasoning:
    get:
      description: Lists the served checkout's reasoning records, newest first. Needs the role viewer.
      operationId: reasoning.list
      parameters:
      - description: Only those of this task id.
        in: query
        name: task
        schema:
          type: string
      - description: Only those that cite this execution.
        in: query
        name: consultation
        schema:
          type: string
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: The next_cursor of the page before.
        in: query
        name: cursor
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ReasoningList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List reasoning
      tags:
      - reasoning
    post:
      description: Writes an assessment, conclusion, attempt or validation as a new file under .ai/repo/reasoning, citing the consultations that it rests on. Needs the role operator.
      operationId: reasoning.record
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                consultations:
                  description: The ids of the advisor.consult executions that it rests on.
                  items:
                    type: string
                  type: array
                evidence:
                  description: "What supports it: paths, commands, execution ids, links."
                  items:
                    type: string
                  type: array
                kind:
                  description: What this record is.
                  enum:
                  - assessment
                  - conclusion
                  - attempt
                  - validation
                  type: string
                rationale:
                  description: Why.
                  type: string
                statement:
                  description: What was found or decided.
                  pattern: "\\S"
                  type: string
                  x-media-type: text/markdown
                subject:
                  description: What it is about, in a few words.
                  pattern: "\\S"
                  type: string
                task_id:
                  description: The task that it belongs to. The default is the caller's.
                  type: string
              required:
              - kind
              - subject
              - statement
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/Reasoning"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Record reasoning
      tags:
      - reasoning
  /reasoning/{id}:
    get:
      description: Returns one reasoning record. Needs the role viewer.
      operationId: reasoning.show
      parameters:
      - description: The record's id, which is its file's name.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Reasoning"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Show reasoning
      tags:
      - reasoning
  /reports:
    post:
      description: Needs the role reporter. Add to the report at least every 2 minutes, or it is lost.
      operationId: reports.open
      parameters:
      - description: A repeat with this key returns the same report.
        in: header
        name: Idempotency-Key
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Report"
        description: The run, as it starts.
        required: true
        x-originalParamName: report
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Receipt"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Open the report of a run elsewhere
      tags:
      - reports
  /reports/{id}/assignment:
    get:
      description: Needs the role worker. An execution that has started or ended is refused. Open its report with `assignment` to start it.
      operationId: reports.assignment
      parameters:
      - description: The execution's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Assignment"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Read what a worker is to run
      tags:
      - workers
  /reports/{id}/decline:
    post:
      description: Needs the role worker. One that has started is left as it is.
      operationId: reports.decline
      parameters:
      - description: The execution's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Error"
        description: Why it cannot.
        required: true
        x-originalParamName: why
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Receipt"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Fail an execution that a worker cannot start
      tags:
      - workers
  /reports/{id}/events:
    post:
      description: Only the report's own token can. What the server has already is skipped, so a batch is safe to repeat.
      operationId: reports.add
      parameters:
      - description: The execution's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ReportBatch"
        description: Events and changed paths.
        required: true
        x-originalParamName: batch
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Receipt"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Add to a report
      tags:
      - reports
  /reports/{id}/finish:
    post:
      description: Only the report's own token can. Repeating it is harmless.
      operationId: reports.finish
      parameters:
      - description: The execution's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ReportEnd"
        description: How the run ended.
        required: true
        x-originalParamName: end
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Receipt"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: End a report
      tags:
      - reports
  /repository:
    get:
      description: Returns the served checkout's branch, commit and tree now, whether it is clean, and how far it is from its upstream. Through `majordomus mcp`, it is about your own checkout. Needs the role viewer.
      operationId: repository.status
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RepositoryStatus"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Show the served checkout
      tags:
      - repository
  /repository/conflicts:
    get:
      description: Returns the records that stopped the last sync, each with the server's text and the upstream's. Needs the role viewer.
      operationId: repository.conflicts
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Conflicts"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Show the records in conflict
      tags:
      - repository
  /repository/settle:
    post:
      description: Keeps the server's or the upstream's side of each record in conflict, and syncs. The output has the side that was dropped. It changes nothing if the conflict is no longer the one that is named. Needs the role operator.
      operationId: repository.settle
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SettleInput"
        description: The conflict, and the side to keep.
        required: true
        x-originalParamName: choice
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/SettleOutput"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Settle a conflict of records
      tags:
      - repository
  /repository/sync:
    post:
      description: Fetches and fast-forwards the served checkout, rebases the server's own record commits, and pushes them to records.push. On a conflict it changes nothing, and says why. Needs the role operator.
      operationId: repository.sync
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Execution"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Sync the served checkout
      tags:
      - repository
  /schedules:
    get:
      description: Lists the commands that the server starts by itself, each with its next time and its last run. Needs the role viewer.
      operationId: schedules.list
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ScheduleList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List schedules
      tags:
      - executions
  /session:
    delete:
      operationId: session.delete
      responses:
        "204":
          description: No Content
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Sign a browser out, or end the personal token that calls
      tags:
      - session
    get:
      operationId: session.get
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Session"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Say who is calling
      tags:
      - session
    post:
      description: Sets an HttpOnly cookie that stands for the token, for 30 days at most. Failures are rate-limited.
      operationId: session.create
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SignIn"
        description: The token.
        required: true
        x-originalParamName: request
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Session"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Sign a browser in
      tags:
      - session
  /session/provider:
    get:
      description: Needs no token.
      operationId: session.provider
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Provider"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Say where people sign in
      tags:
      - session
  /sign-ins:
    get:
      description: Needs the role admin.
      operationId: sign_ins.list
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PersonSignInList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List people's sign-ins and personal tokens
      tags:
      - tokens
  /sign-ins/{id}:
    delete:
      description: Needs the role admin. Each stops at once, with its open streams and its child processes' tokens.
      operationId: sign_ins.end
      parameters:
      - description: A sign-in's id, or a person's name.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PersonSignInList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: End a sign-in, or all of a person's
      tags:
      - tokens
  /tasks:
    get:
      description: "Lists tasks, newest first, imported ones included: who works on what, and how each ended. Needs the role viewer."
      operationId: task.list
      parameters:
      - description: Only those in this state.
        in: query
        name: state
        schema:
          enum:
          - active
          - finished
          - closed
          type: string
      - description: Only those of this owner.
        in: query
        name: owner
        schema:
          type: string
      - description: Only those on this machine.
        in: query
        name: host
        schema:
          type: string
      - description: Only those in this folder.
        in: query
        name: checkout
        schema:
          type: string
      - description: Only those of the issue with this id.
        in: query
        name: issue
        schema:
          type: string
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      - description: The next_cursor of the page before.
        in: query
        name: cursor
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TaskList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List tasks
      tags:
      - tasks
    post:
      description: Starts a task with a title and a scope in your checkout, which has one active task at a time. With issue, claims that issue of the plan, and takes its title, scope and profile. With resume, moves an active task here instead. The output warns of other tasks whose scope overlaps. Needs the role operator.
      operationId: task.start
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                checkout:
                  additionalProperties: false
                  description: The caller's checkout, which the CLI and majordomus mcp fill in. Left out, the server's own is meant.
                  properties:
                    branch:
                      type: string
                    changed:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    clean:
                      type: boolean
                    commit:
                      type: string
                    content:
                      type: string
                    definitions:
                      additionalProperties:
                        additionalProperties: false
                        properties:
                          base_commit:
                            type: string
                          base_digest:
                            type: string
                          digest:
                            type: string
                          fingerprint:
                            type: string
                          inputs_digest:
                            type: string
                          needs:
                            items:
                              type: string
                            type: array
                        type: object
                      type: object
                    dirty:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    fork:
                      type: string
                    host:
                      type: string
                    lineage:
                      type: string
                    path:
                      type: string
                    unknown:
                      type: string
                  required:
                  - host
                  - path
                  type: object
                issue:
                  description: The id of an issue to claim. The fields above then default to its own.
                  type: string
                profile:
                  description: "What completing it takes: debugging a changed test, deep-work a decision. routine verifies only if something changed."
                  enum:
                  - routine
                  - implementation
                  - debugging
                  - deep-work
                  type: string
                resume:
                  description: The id of an active task to move to your checkout, in place of the fields above.
                  type: string
                scope:
                  description: The paths and globs that it may change, from the repository's root.
                  items:
                    type: string
                  type: array
                title:
                  description: What the task is for.
                  maxLength: 500
                  type: string
              type: object
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/ScopedTask"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Start a task
      tags:
      - tasks
  /tasks/{task_id}:
    get:
      description: Returns a task with its decisions, its questions and the names of its notes. Needs the role viewer.
      operationId: task.show
      parameters:
      - description: The task's id.
        in: path
        name: task_id
        required: true
        schema:
          type: string
      - description: Add the files that were dirty already, which a client needs to work out what the task changed.
        in: query
        name: baseline
        schema:
          type: boolean
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TaskDetail"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Show a task
      tags:
      - tasks
  /tasks/{task_id}/check:
    get:
      description: Shows how each rule of the contract stands, with the remedy for each that fails, and writes nothing. Needs the role viewer.
      operationId: task.check
      parameters:
      - description: The outcome to check for. The default is completed.
        in: query
        name: outcome
        schema:
          enum:
          - completed
          - partial
          - blocked
          - no_match
          - failed
          type: string
      - description: Markdown. completed needs the headings Objective, Current State and Next Action; partial and blocked Next Action; no_match and failed Reason. The newest handover does as well. With an issue, one line is enough.
        in: query
        name: note
        schema:
          type: string
          x-media-type: text/markdown
      - description: The id of a run that passed on the checkout's content as it is now. It is needed unless majordomus.yaml has a verify list.
        in: query
        name: verify_execution
        schema:
          type: string
      - description: The task. The CLI and majordomus mcp know their checkout's.
        in: path
        name: task_id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Contract"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Check a task's contract
      tags:
      - tasks
  /tasks/{task_id}/checkpoint:
    post:
      description: Records how a task stands, on the current commit, with or without a note. Needs the role operator.
      operationId: task.checkpoint
      parameters:
      - description: The task. The CLI and majordomus mcp know their checkout's.
        in: path
        name: task_id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                body:
                  description: How the task stands, in Markdown.
                  type: string
                  x-media-type: text/markdown
                checkout:
                  additionalProperties: false
                  description: The caller's checkout, which the CLI and majordomus mcp fill in. Left out, the server's own is meant.
                  properties:
                    branch:
                      type: string
                    changed:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    clean:
                      type: boolean
                    commit:
                      type: string
                    content:
                      type: string
                    definitions:
                      additionalProperties:
                        additionalProperties: false
                        properties:
                          base_commit:
                            type: string
                          base_digest:
                            type: string
                          digest:
                            type: string
                          fingerprint:
                            type: string
                          inputs_digest:
                            type: string
                          needs:
                            items:
                              type: string
                            type: array
                        type: object
                      type: object
                    dirty:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    fork:
                      type: string
                    host:
                      type: string
                    lineage:
                      type: string
                    path:
                      type: string
                    unknown:
                      type: string
                  required:
                  - host
                  - path
                  type: object
              type: object
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/Note"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Record a checkpoint
      tags:
      - tasks
  /tasks/{task_id}/finish:
    post:
      description: "Judges every rule of the contract, and ends the task unless one fails. For completed, run the project's tests last, on the final content, and give a note with the headings Objective, Current State and Next Action. With an issue, one line is note enough: completed proves the issue, over stdio by running what lacks proof, and another outcome releases it. Needs the role operator."
      operationId: task.finish
      parameters:
      - description: The task. The CLI and majordomus mcp know their checkout's.
        in: path
        name: task_id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                checkout:
                  additionalProperties: false
                  description: The caller's checkout, which the CLI and majordomus mcp fill in. Left out, the server's own is meant.
                  properties:
                    branch:
                      type: string
                    changed:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    clean:
                      type: boolean
                    commit:
                      type: string
                    content:
                      type: string
                    definitions:
                      additionalProperties:
                        additionalProperties: false
                        properties:
                          base_commit:
                            type: string
                          base_digest:
                            type: string
                          digest:
                            type: string
                          fingerprint:
                            type: string
                          inputs_digest:
                            type: string
                          needs:
                            items:
                              type: string
                            type: array
                        type: object
                      type: object
                    dirty:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    fork:
                      type: string
                    host:
                      type: string
                    lineage:
                      type: string
                    path:
                      type: string
                    unknown:
                      type: string
                  required:
                  - host
                  - path
                  type: object
                note:
                  description: Markdown. completed needs the headings Objective, Current State and Next Action; partial and blocked Next Action; no_match and failed Reason. The newest handover does as well. With an issue, one line is enough.
                  type: string
                  x-media-type: text/markdown
                outcome:
                  enum:
                  - completed
                  - partial
                  - blocked
                  - no_match
                  - failed
                  type: string
                verify_execution:
                  description: The id of a run that passed on the checkout's content as it is now. It is needed unless majordomus.yaml has a verify list.
                  type: string
              required:
              - outcome
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/Contract"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Finish a task
      tags:
      - tasks
  /tasks/{task_id}/handover:
    post:
      description: Keeps a note from which someone else can go on. It needs the Markdown headings Objective, Current State and Next Action. Needs the role operator.
      operationId: task.handover
      parameters:
      - description: The task. The CLI and majordomus mcp know their checkout's.
        in: path
        name: task_id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                body:
                  description: Markdown with the headings Objective, Current State and Next Action, none empty.
                  type: string
                  x-media-type: text/markdown
                checkout:
                  additionalProperties: false
                  description: The caller's checkout, which the CLI and majordomus mcp fill in. Left out, the server's own is meant.
                  properties:
                    branch:
                      type: string
                    changed:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    clean:
                      type: boolean
                    commit:
                      type: string
                    content:
                      type: string
                    definitions:
                      additionalProperties:
                        additionalProperties: false
                        properties:
                          base_commit:
                            type: string
                          base_digest:
                            type: string
                          digest:
                            type: string
                          fingerprint:
                            type: string
                          inputs_digest:
                            type: string
                          needs:
                            items:
                              type: string
                            type: array
                        type: object
                      type: object
                    dirty:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    fork:
                      type: string
                    host:
                      type: string
                    lineage:
                      type: string
                    path:
                      type: string
                    unknown:
                      type: string
                  required:
                  - host
                  - path
                  type: object
                close:
                  description: End the task too. It can then not be resumed, and its issue is released.
                  type: boolean
              required:
              - body
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/Note"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Hand a task over
      tags:
      - tasks
  /tasks/{task_id}/scope:
    post:
      description: Adds paths or globs to what a task may change. Needs the role operator.
      operationId: task.scope
      parameters:
      - description: The task. The CLI and majordomus mcp know their checkout's.
        in: path
        name: task_id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                add:
                  description: The paths and globs to add.
                  items:
                    type: string
                  type: array
                checkout:
                  additionalProperties: false
                  description: The caller's checkout, which the CLI and majordomus mcp fill in. Left out, the server's own is meant.
                  properties:
                    branch:
                      type: string
                    changed:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    clean:
                      type: boolean
                    commit:
                      type: string
                    content:
                      type: string
                    definitions:
                      additionalProperties:
                        additionalProperties: false
                        properties:
                          base_commit:
                            type: string
                          base_digest:
                            type: string
                          digest:
                            type: string
                          fingerprint:
                            type: string
                          inputs_digest:
                            type: string
                          needs:
                            items:
                              type: string
                            type: array
                        type: object
                      type: object
                    dirty:
                      items:
                        additionalProperties: false
                        properties:
                          blob:
                            type: string
                          mode:
                            type: string
                          path:
                            type: string
                        required:
                        - path
                        - mode
                        - blob
                        type: object
                      type: array
                    fork:
                      type: string
                    host:
                      type: string
                    lineage:
                      type: string
                    path:
                      type: string
                    unknown:
                      type: string
                  required:
                  - host
                  - path
                  type: object
              required:
              - add
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                allOf:
                - $ref: "#/components/schemas/Execution"
                - properties:
                    output:
                      $ref: "#/components/schemas/ScopedTask"
                  type: object
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Widen a task's scope
      tags:
      - tasks
  /tests:
    get:
      description: Returns a test's recent results, or with flaky the tests that both passed and failed on the same code. With neither, the latest failure of each test that failed lately. Needs the role viewer.
      operationId: tests.list
      parameters:
      - description: A test's name, alone or after its suite and a space. If no test has it, any with this text in its suite or name.
        in: query
        name: name
        schema:
          type: string
      - description: List the tests that both passed and failed on one content or fingerprint, for one command and variant.
        in: query
        name: flaky
        schema:
          type: boolean
      - description: The most items to return.
        in: query
        name: limit
        schema:
          default: 50
          maximum: 1000
          minimum: 1
          type: integer
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TestList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Find failing and flaky tests
      tags:
      - tests
  /tokens:
    get:
      description: Needs the role admin.
      operationId: tokens.list
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TokenList"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: List the tokens
      tags:
      - tokens
    post:
      description: Needs the role admin. The answer holds the secret, which is never shown again. The first token turns authentication on.
      operationId: tokens.create
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/TokenRequest"
        description: Its name, role and expiry.
        required: true
        x-originalParamName: request
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/NewToken"
          description: Created
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Make a token
      tags:
      - tokens
  /tokens/{name}:
    delete:
      description: Needs the role admin. The token stops at once, with its open streams, its sign-ins and its child processes' tokens. The last admin token is refused.
      operationId: tokens.revoke
      parameters:
      - description: The token's name.
        in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Token"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Revoke a token
      tags:
      - tokens
  /verified:
    get:
      description: Says whether commands have passed on this content (basis exact), or on another with the same inputs (basis inputs), and if not, why and what to run. Through `majordomus mcp`, the default is your own work tree. Needs the role viewer.
      operationId: executions.verified
      parameters:
      - description: A content id, as a stamp has it. Give this, rev or served.
        in: query
        name: content
        schema:
          type: string
      - description: A commit, branch or tag that the server's checkout knows. Not HEAD, which means something else in every checkout.
        in: query
        name: rev
        schema:
          type: string
      - description: Ask about the files of the server's checkout as they stand, with any uncommitted changes.
        in: query
        name: served
        schema:
          type: boolean
      - description: The commands, each as name or name@variant. The default is verify in the server's majordomus.yaml.
        in: query
        name: command
        schema:
          items:
            type: string
          type: array
      - description: A gate of the server's majordomus.yaml. The default is its top-level keys.
        in: query
        name: gate
        schema:
          type: string
      - description: The full id of the commit that a content comes from. It only helps to explain a no.
        in: query
        name: commit
        schema:
          type: string
      - description: Answer no with an error (422 over HTTP), as curl -f needs.
        in: query
        name: require
        schema:
          type: boolean
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Verified"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Ask whether a content is verified
      tags:
      - executions
  /verify:
    post:
      description: Runs each check that lacks proof on the server, as a child, and returns how all then stand. It fails unless they are verified. Needs the role operator.
      operationId: verify.run
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                command:
                  description: The commands. The default is the gate's verify list.
                  items:
                    type: string
                  type: array
                force:
                  description: Also run those that have proof.
                  type: boolean
                gate:
                  description: A gate of the server's majordomus.yaml. The default is its top-level keys.
                  type: string
                ref:
                  description: The branch, tag or commit to verify, on which only isolated and queued commands run. The default is the served work tree.
                  maxLength: 255
                  pattern: "^([^-+:\\s][^:\\s]*)?$"
                  type: string
              type: object
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Execution"
          description: Everything is verified. The output is a Verified.
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Run what lacks proof
      tags:
      - evidence
  /why:
    get:
      description: "Says briefly why a run failed: its failed tests or the log's telling lines, the nearest pass in its history, the commits and paths since, and what differs in definition, facts and host. With no id, it explains the newest failure in the checkout. Needs the role viewer."
      operationId: executions.why
      parameters:
      - description: The execution's id. The default is the newest failure in the checkout.
        in: query
        name: id
        schema:
          type: string
      - description: The machine of that checkout. The CLI and majordomus mcp fill it in.
        in: query
        name: host
        schema:
          type: string
      - description: Its folder. The default is the served one.
        in: query
        name: checkout
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Why"
          description: OK
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorResponse"
          description: An error, with its code, cause and remedy.
      summary: Explain a failure
      tags:
      - executions
security:
- token: []
- {}
servers:
- url: .
