export default {
  neverRoot: true,
  version: "fc-cache --version 2>&1",
  files: {
    ".config/fontconfig/fonts.conf": `<fontconfig>
  <alias binding="same"><family>Shop</family><prefer><family>DejaVu Serif</family></prefer></alias>
</fontconfig>
`,
  },
  setUp: "install -D -t .local/share/fonts /usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf",
  use: "fc-cache ~/.local/share/fonts",
  works: "fc-list | grep ~/.local/share/fonts; fc-match Shop | grep 'DejaVu Serif'",
  caches: "echo ~/.cache/fontconfig",
  precious: [".local/share/fonts"],
};
