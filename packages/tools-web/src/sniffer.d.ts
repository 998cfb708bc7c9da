// The library ships no types, and the published ones lack `xml`.
declare module "html-encoding-sniffer" {
  export default function sniffEncoding(
    bytes: Uint8Array,
    options: { xml: boolean; transportLayerEncodingLabel: string | undefined; defaultEncoding: string },
  ): string;
}
