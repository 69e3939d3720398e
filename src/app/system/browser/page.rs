//! The functions of the page's scripts that the app calls.

use wasm_bindgen::prelude::*;

use crate::Error;

#[wasm_bindgen(js_namespace = Page)]
extern "C" {
    /// Returns once the sign is on the screen, where it goes on moving while this thread is busy.
    #[wasm_bindgen(js_name = showSign)]
    pub async fn show_sign(text: &str);
    #[wasm_bindgen(js_name = hideSign)]
    pub fn hide_sign();
    /// Puts a message in the viewer's place, for good.
    pub fn fail(text: &str);
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(text: &str);
    /// Gives a screen reader the message that is on the canvas.
    pub fn say(text: &str);
    pub fn copy(text: &str);
    #[wasm_bindgen(js_name = setTyping)]
    pub fn set_typing(is_typing: bool);
    #[wasm_bindgen(js_name = isEmbedded)]
    pub fn is_embedded() -> bool;
    /// With no query.
    pub fn address() -> String;
    #[wasm_bindgen(catch, js_name = viewerText)]
    pub async fn viewer_text() -> Result<JsValue, JsValue>;
}

#[wasm_bindgen(js_namespace = PageFiles)]
extern "C" {
    #[wasm_bindgen(catch, js_name = fromAddress)]
    pub fn path_from_address(address: &str) -> Result<String, JsValue>;
    /// A site shows no folders, so one is taken to be there if the address says so.
    #[wasm_bindgen(js_name = expectFolder)]
    pub fn expect_folder(path: &str);
    /// Nothing for a file that is not from this site.
    #[wasm_bindgen(js_name = toAddress)]
    pub fn path_to_address(path: &str) -> Option<String>;
    /// Fetches the files of this site that have been looked for in vain. True if there were any.
    #[wasm_bindgen(js_name = fetchMissing)]
    pub async fn fetch_missing() -> JsValue;
}

#[wasm_bindgen(js_namespace = PageChooser)]
extern "C" {
    /// Gives the paths of what was picked.
    #[wasm_bindgen(catch)]
    pub async fn pick(is_for_folder: bool) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen(js_namespace = PageStorage)]
extern "C" {
    #[wasm_bindgen(js_name = readSettings)]
    pub fn read_settings() -> Option<String>;
    #[wasm_bindgen(js_name = writeSettings)]
    pub fn write_settings(text: &str);
    #[wasm_bindgen(js_name = keepWork)]
    pub fn keep_work(json: Option<String>);
    /// The first that an earlier page has left. Its files can then be opened again.
    #[wasm_bindgen(js_name = foundWork)]
    pub fn found_work() -> Option<String>;
    #[wasm_bindgen(js_name = dropFoundWork)]
    pub fn drop_found_work(removes_it: bool);
}

/// The scripts throw their messages as plain text.
pub fn thrown(value: JsValue) -> Error {
    Error::new(value.as_string().unwrap_or_else(|| format!("{value:?}")))
}
