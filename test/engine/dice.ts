// Seeded choices. A history is replayed from its seed alone, which is cheaper than generating it as data first.
import { uniformInt } from 'pure-rand/distribution/uniformInt'
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus'

export function dice(seed) {
  const generator = xoroshiro128plus(seed)
  // Neighbouring seeds begin alike.
  for (let skipped = 0; skipped < 8; skipped++) generator.next()
  const int = (least, most) => uniformInt(generator, least, most)
  return {
    int,
    chance: (percent) => int(1, 100) <= percent,
    pick: (items) => items[int(0, items.length - 1)],
    some: (least, most, make) => Array.from({ length: int(least, most) }, (_, index) => make(index)),
  }
}
