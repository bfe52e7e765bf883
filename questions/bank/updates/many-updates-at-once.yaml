slug: many-updates-at-once
title: Jumping ahead many updates
topics: [update-rule, convergence]
difficulty: hard
parameters:
  a: [1, 2]
  c: {from: 1, to: 9}
  gap: [-9, -8, -7, -6, -5, 5, 6, 7, 8, 9]
  w0: c + gap
  eta: [0.02, 0.03, 0.04, 0.05]
loss: a*(w - c)^2
weights: {w: w0}
optimizer: {name: gd, lr: eta}
prompt: Each update multiplies the distance to the minimum by the same number, so there is no need to do them all.
parts:
  - {name: r, ask: ratio}
  - name: later
    ask: number
    prompt: Find $w$ after 10 updates.
    answer: c + (w0 - c)*r^10
    label: '$w_{10}$'
    why: 'The minimum is at ${{ c }}$, and ten updates multiply the error $w - {{ c }}$ by $r^{10}$.'
