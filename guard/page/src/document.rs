//! Puts the files of `web/` and the data into one HTML document.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Map, Value, json};

use crate::random_text;

const FRAME: &str = include_str!("../web/frame.html");
const STYLE: &str = include_str!("../web/style.css");

/// Each JavaScript module's source, under the name by which the others import it.
const MODULES: [(&str, &str); 6] = [
    ("page/dom.js", include_str!("../web/dom.js")),
    ("page/main.js", include_str!("../web/main.js")),
    ("page/review.js", include_str!("../web/review.js")),
    ("page/table.js", include_str!("../web/table.js")),
    ("page/treemap.js", include_str!("../web/treemap.js")),
    ("page/view.js", include_str!("../web/view.js")),
];

/// The characters that a `data:` URL would drop, decode or end at.
const SPECIAL_IN_URL: &AsciiSet = &CONTROLS.add(b'%').add(b'#');

/// Returns the whole page. `data` has the shape of `Page` in `web/types.d.ts`.
pub fn document(data: &Value) -> String {
    FRAME
        .replace("NONCE", &random_text())
        .replace("/* STYLE */", STYLE)
        .replace("\"IMPORT_MAP\"", &script_text(&import_map()))
        // The data comes last, so that no file's name in it is taken for a placeholder.
        .replace("\"DATA\"", &script_text(data))
}

/// Maps each module's name to a `data:` URL that holds its source, so that the browser links the
/// modules itself and reads no other file.
///
/// The content security policy need not allow `data:`, since an import inherits the nonce of the
/// script that makes it.
fn import_map() -> Value {
    let mut imports = Map::new();
    for (name, source) in MODULES {
        let encoded = utf8_percent_encode(source, SPECIAL_IN_URL);
        imports.insert(
            name.into(),
            json!(format!("data:text/javascript,{encoded}")),
        );
    }
    json!({ "imports": imports })
}

/// Writes JSON for the inside of a `<script>`, which no string in it can then close.
fn script_text(value: &Value) -> String {
    value.to_string().replace('<', r"\u003c")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use percent_encoding::percent_decode_str;

    use super::*;

    fn script_in(page: &str, kind: &str) -> Value {
        let (_, rest) = page
            .split_once(&format!("<script type=\"{kind}\""))
            .unwrap();
        let (_, rest) = rest.split_once('>').unwrap();
        let (text, _) = rest.split_once("</script>").unwrap();
        serde_json::from_str(text).unwrap()
    }

    #[test]
    fn every_module_is_in_the_page_unchanged() {
        let import_map = script_in(&document(&Value::Null), "importmap");
        for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web")).unwrap() {
            let entry = entry.unwrap();
            let name = format!("page/{}", entry.file_name().display());
            if name.ends_with(".js") {
                let url = import_map["imports"][&name].as_str().expect(&name);
                let (_, encoded) = url.split_once(',').unwrap();
                let source = percent_decode_str(encoded).decode_utf8().unwrap();
                assert_eq!(source, fs::read_to_string(entry.path()).unwrap());
            }
        }
    }

    #[test]
    fn data_that_looks_like_markup_or_a_placeholder_stays_data() {
        let data = json!([
            "</script><!--",
            "NONCE",
            "IMPORT_MAP",
            "DATA",
            "/* STYLE */"
        ]);
        assert_eq!(script_in(&document(&data), "application/json"), data);
    }
}
