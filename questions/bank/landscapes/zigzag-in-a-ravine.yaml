slug: zigzag-in-a-ravine
title: Zigzagging down a ravine
topics: [ravine, two-weights, trace]
difficulty: medium
parameters:
  k: [8, 10, 12]
  p: {from: 3, to: 10}
  q: [-3, -2, -1.5, 1.5, 2, 3]
  eta: [0.07, 0.075, 0.08]
loss: w1^2 + k*w2^2
weights: {w1: p, w2: q}
optimizer: {name: gd, lr: eta}
prompt: This loss is a long, narrow valley.
parts:
  - {name: run, ask: trace, steps: 3, columns: [weights], points: 3}
  - name: cause
    ask: choice
    prompt: Why does the path zigzag?
    options:
      - id: steep
        text: The rate overshoots in the steep direction, while barely moving in the shallow one.
        correct: true
        why: One rate has to serve two very different curvatures.
      - {id: convex, text: The loss is not convex., correct: false, why: A sum of squares of the weights is convex.}
      - {id: local, text: The path is passing local minima., correct: false, why: "The only minimum is at $(0, 0)$."}
