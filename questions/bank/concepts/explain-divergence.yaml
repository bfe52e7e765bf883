slug: explain-divergence
title: Explaining divergence
topics: [concepts, convergence]
difficulty: medium
prompt: Every step of gradient descent points downhill, and yet the loss can grow without limit.
parts:
  - name: why
    ask: text
    prompt: Explain how, in two or three sentences.
    rubric:
      - The gradient describes the slope only near the current weight.
      - A long step can cross the minimum and land higher on the other side.
      - The slope there is steeper, so the next step is longer still.
