export const at = (uri: string, more = {}) => ({
  locations: [{ physicalLocation: { artifactLocation: { uri, ...more }, region: { startLine: 3 } } }],
});

export const sarif = (results: object[] | undefined, run = {}) => ({
  version: "2.1.0",
  runs: [{ tool: { driver: { name: "Scanner", version: "1.0" } }, results, ...run }],
});
