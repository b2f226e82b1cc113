commands:
  watch:
    title: Watch the shop
    # Each line waits for a file in .git, so a test decides when it is written.
    run: |
      echo "hello $PARAM_NAME"
      until [ -e .git/go-on ]; do sleep 0.05; done
      printf '\033[32msecond line\033[0m\n'
      sleep 600
    params:
      name: { type: string, description: Whom to greet. }
  wait:
    run: echo waiting; until [ -e .git/go-on ]; do sleep 0.05; done
  write:
    title: Write the records
    effect: repository_mutation
    steps:
      - name: commit
        run: echo a > '100%25 a.txt' && git add . && git commit -m 'Add a'
      - name: edit
        run: echo more >> README.md && touch '<img src=x onerror=alert(1)>'
      - name: nest
        run: mkdir '<script>alert(2)<' && touch '<script>alert(2)</script>'
  deploy:
    title: Deploy
    run: echo "$PARAM_BUILD $PARAM_CHANNEL $PARAM_DRY $PARAM_TOKEN"
    params:
      build: { type: integer }
      channel: { type: string, enum: [beta, stable], default: beta }
      dry: { type: boolean, default: false }
      token: { type: string, secret: true }
  fail:
    title: Run the tests
    run: printf '\033[31mFAIL\033[0m cart\n' >&2; exit 3
  outer:
    title: Run everything
    run: '"$CLI" run fail || true'
  million:
    run: awk 'BEGIN { for (i = 1; i <= 1000000; i++) print "line " i }'
  many:
    effect: repository_mutation
    run: mkdir many && cd many && awk 'BEGIN { for (i = 1001; i <= 1500; i++) print i }' | xargs touch
