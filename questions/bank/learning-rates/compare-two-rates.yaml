slug: compare-two-rates
title: Two rates on one bowl
topics: [learning-rate, convergence]
difficulty: medium
parameters:
  a: {from: 2, to: 5}
  c: {from: 2, to: 8}
  w0: c + 2
  small: [0.02, 0.05, 0.08, 0.1]
  large: [0.15, 0.2, 0.3, 0.4, 0.5]
require: ["2*a*small != 1", "2*a*large != 1", "a*(small + large) != 1"]
loss: a*(w - c)^2 + 2
weights: {w: w0}
optimizer: {name: gd}
prompt: Two runs start from the same place, with learning rates ${{ small }}$ and ${{ large }}$.
parts:
  - {name: first, ask: ratio, optimizer: {lr: small}}
  - {name: second, ask: ratio, optimizer: {lr: large}}
  - name: winner
    ask: choice
    prompt: Which run is nearer the minimum after 20 updates?
    options:
      - id: small
        text: The one with rate ${{ small }}$
        correct: abs(first) < abs(second)
        why: The run whose ratio is smaller in size closes in faster, whatever its rate.
      - id: large
        text: The one with rate ${{ large }}$
        correct: abs(second) < abs(first)
        why: A larger rate wins only while its ratio is smaller in size.
