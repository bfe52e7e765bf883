slug: leaky-relu-from-both-sides
title: A leaky ReLU from both sides
topics: [chain-rule, gradient]
parameters:
  x: {from: 2, to: 4}
  y: {from: 3, to: 9}
  leak: [0.1, 0.2]
  up: [0.5, 1.5, 2.5]
  down: [-1, -2, -2.5]
require: [up*x != y]
define: {h: w*x if w*x > 0 else leak*w*x}
loss: (h - y)^2
weights: {w: up}
prompt: A unit with a leaky ReLU sees $x = {{ x }}$, and its target is $y = {{ y }}$.
parts:
  - {name: open, ask: slope}
  - {name: shut, ask: slope, weights: {w: down}, prompt: Now start here instead. Find the value of the gradient.}
