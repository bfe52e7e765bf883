slug: which-way-downhill
title: Which way is downhill?
topics: [gradient, update-rule]
difficulty: easy
parameters:
  a: {from: 2, to: 6}
  c: {from: 1, to: 9}
  k: {from: 1, to: 5}
  w0: {from: -3, to: 12}
require: ["abs(w0 - c) >= 2"]
loss: a*(w - c)^2 + k
weights: {w: w0}
prompt: A ball sits on this bowl at $w = {{ w0 }}$.
parts:
  - {name: grad, ask: gradient}
  - {name: g, ask: slope}
  - name: way
    ask: choice
    prompt: To lower the loss, $w$ should
    options:
      - {id: down, text: decrease, correct: g.w > 0, why: "A positive gradient means the loss rises to the right."}
      - {id: up, text: increase, correct: g.w < 0, why: "A negative gradient means the loss falls to the right."}
      - {id: stay, text: stay where it is, correct: false, why: "That is right only where the gradient is 0."}
