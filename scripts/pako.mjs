// Stands in for pako in the bundle. Objects are only written with isomorphic-git, so nothing inflates.
import { deflateSync } from 'node:zlib'

export default { deflate: deflateSync }
