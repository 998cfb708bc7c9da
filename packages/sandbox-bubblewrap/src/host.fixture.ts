// Runs one command in a sandbox, so that a test can kill the host meanwhile.
import { bubblewrapSandbox } from "@tillerkit/sandbox-bubblewrap";

const [path, command = ""] = process.argv.slice(2);
const provider = bubblewrapSandbox({ path });
const sandbox = await provider.get(await provider.acquire("t"));
await sandbox?.exec(command);
