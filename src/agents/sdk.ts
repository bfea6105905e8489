// Loaded while the first agent starts. Naming the one export lets the bundler leave out the rest of the SDK.
export { client } from '@agentclientprotocol/sdk'
