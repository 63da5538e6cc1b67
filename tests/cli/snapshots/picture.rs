//! Draws lines of output as a terminal, in SVG.

const WIDTH: usize = 900;
const MARGIN: usize = 20;
const LINE_HEIGHT: usize = 21;

pub fn terminal(lines: &[&str]) -> String {
    let height = lines.len() * LINE_HEIGHT + 2 * MARGIN;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' \
         viewBox='0 0 {WIDTH} {height}' font-size='14' \
         font-family='Menlo, Consolas, \"DejaVu Sans Mono\", monospace'>\n\
         <rect width='100%' height='100%' rx='8' fill='#1c2128'/>\n"
    );
    for (index, line) in lines.iter().enumerate() {
        let baseline = MARGIN + index * LINE_HEIGHT + 15;
        let colour = colour_of(line);
        let text = line.replace('&', "&amp;").replace('<', "&lt;");
        svg += &format!(
            "<text x='{MARGIN}' y='{baseline}' fill='{colour}' xml:space='preserve'>{text}</text>\n"
        );
    }
    svg + "</svg>\n"
}

fn colour_of(line: &str) -> &'static str {
    let start = line.trim_start_matches('[');
    if start.starts_with("L1") {
        "#8ddb8c"
    } else if start.starts_with("L2") {
        "#eac55f"
    } else if line.starts_with('$') || line.contains("[y/N]") {
        "#ffffff"
    } else {
        "#adbac7"
    }
}
