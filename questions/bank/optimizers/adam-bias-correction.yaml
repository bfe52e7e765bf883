slug: adam-bias-correction
title: Adam, without and with bias correction
topics: [adam]
difficulty: hard
parameters:
  a: {from: 2, to: 5}
  c: {from: 2, to: 9}
  gap: [-4, -3, -2, 2, 3, 4]
  w0: c + gap
  alpha: [0.05, 0.1, 0.2]
loss: a*(w - c)^2 + 2
weights: {w: w0}
optimizer: {name: adam, lr: alpha, bias_correction: false}
notation: {lr: alpha}
prompt: Adam's two averages start at 0, so at first they are too small. Make the first update both ways.
parts:
  - {name: raw, ask: update, prompt: Without bias correction., decimals: 3}
  - {name: corrected, ask: update, prompt: With bias correction., optimizer: {bias_correction: true}, decimals: 3}
