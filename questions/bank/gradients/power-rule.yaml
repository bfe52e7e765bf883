slug: power-rule
title: Differentiating a polynomial loss
topics: [gradient, calculus]
difficulty: easy
parameters:
  a: {from: 2, to: 6}
  b: {from: 2, to: 9}
  c: {from: 2, to: 9}
  d: {from: 1, to: 9}
loss: a*w^4 - b*w^2 + c*w + d
weights: [w]
prompt: Differentiate term by term.
parts:
  - {name: grad, ask: gradient}
