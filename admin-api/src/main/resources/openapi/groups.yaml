operations:
  getGroup:
    description: after, limit and topic apply to the offsets. The group's lag covers all of them.
    answer: The group
    example:
      {groupId: billing, state: STABLE, protocol: classic, assignor: range, coordinator: 2, lag: 2,
       members: [{memberId: till-5f1c, instanceId: null, clientId: till, host: /127.0.0.1,
                  assignment: [{topic: orders, partition: 0}]}],
       offsets: [{topic: orders, partition: 0, committedOffset: 40, highWatermark: 42, lastStableOffset: 42, lag: 2,
                  heldBack: 0}],
       nextAfter: null, total: 1}
    problems: &group
      404: {when: "There is no such group, or no such topic", code: GROUP_ID_NOT_FOUND,
            detail: "There is no group 'billing'. GET /api/v1/groups lists them."}
      503: {when: Its coordinator does not answer, code: COORDINATOR_NOT_AVAILABLE,
            detail: "The coordinator of group 'billing' did not answer in time. Check GET /api/v1/cluster."}
  listGroups:
    description: Asks all coordinators at once. limit is at most 1,000.
    answer: A page of groups
    example: {items: [{groupId: billing, state: STABLE, protocol: classic, lag: 2}], nextAfter: null, total: 1, complete: true}
  setOffsets:
    description: The group must have no members. One that does not exist is created. A 4xx changes nothing.
    answer: The offsets are committed, or with dryRun would be
    example: {dryRun: false, items: [{topic: orders, partition: 0, previousOffset: 40, offset: 0}]}
    problems: &change
      <<: *group
      409: {when: The group has members, code: NON_EMPTY_GROUP,
            detail: "Group 'billing' has members, so nothing was changed. Stop its consumers first."}
  deleteGroup:
    description: Cannot be undone. The group must have no members.
    problems: *change

schemas:
  GroupPage:
    items: By id
    nextAfter: The next page's after; null on the last page
    total: How many match, on all pages together
    complete: False if a coordinator did not answer, so that groups may be missing
  Summary: &summary
    groupId: The consumers' group.id
    state: EMPTY, PREPARING_REBALANCE, COMPLETING_REBALANCE, ASSIGNING, RECONCILING or STABLE
    protocol: classic or consumer, as in the clients' group.protocol
    lag: The sum over the partitions that have a commit. Null if there are none, or one's lag is unknown
  GroupView:
    <<: *summary
    assignor: Null while none is chosen
    coordinator: A broker's id
    members: By id
    offsets: A row for each partition that is assigned or has a commit, by topic and number
    nextAfter: The after for the next page of offsets; null on the last page
    total: How many offsets match, on all pages together
  Member:
    memberId: Its id in the group
    instanceId: The group.instance.id of a static member
    clientId: Its client.id
    host: Where it connects from
    assignment: The partitions that it reads
  Assigned: &place
    topic: The topic's name
    partition: The partition's number
  PartitionLag:
    <<: *place
    committedOffset: The next offset to read; null without a commit
    highWatermark: The end of the committed records; null if no leader answers
    lastStableOffset: Where read_committed readers stop
    lag: The offsets left to read, but for transactions' markers at the end of the log
    heldBack: The part of lag that waits for an open transaction
  Moves:
    dryRun: True if nothing was committed
    items: By topic and number
  Move:
    <<: *place
    previousOffset: Null if the group had none
    offset: Where the group reads on
  NewOffsets:
    offsets: In place of to
  Given:
    <<: *place
    offset: The next offset to read. It must be inside the log
