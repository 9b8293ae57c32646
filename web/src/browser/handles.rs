//! Handles to files and folders, which outlive the page. Only Chromium gives them.

use futures::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use js_sys::{Array, AsyncIterator, Object, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DataTransferItem, File, IdbDatabase, IdbObjectStore, IdbRequest, IdbTransactionMode,
};

use super::called_back;

const DATABASE: &str = "phasescope";
const VERSION: u32 = 1;
const STORE: &str = "handles";
/// Under this the first release kept its only list.
const FIRST_KEY: &str = "sources";
/// How many milliseconds a dropped file's handle is waited for. The drop matters more.
const PATIENCE: u32 = 2000;

// web-sys has these only behind its flag for unstable interfaces.
#[wasm_bindgen]
extern "C" {
    /// A `FileSystemHandle`.
    #[derive(Clone, PartialEq)]
    pub type Handle;

    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Handle) -> String;
    #[wasm_bindgen(method, getter)]
    fn kind(this: &Handle) -> String;
    #[wasm_bindgen(method)]
    fn values(this: &Handle) -> AsyncIterator;
    #[wasm_bindgen(method, js_name = getFile)]
    fn get_file(this: &Handle) -> Promise;
    #[wasm_bindgen(method, js_name = requestPermission)]
    fn request_permission(this: &Handle) -> Promise;
    #[wasm_bindgen(method, js_name = isSameEntry)]
    fn is_same_entry(this: &Handle, other: &Handle) -> Promise;

    #[wasm_bindgen(js_name = showDirectoryPicker)]
    fn show_directory_picker() -> Promise;

    type ItemWithHandle;

    #[wasm_bindgen(method, catch, js_name = getAsFileSystemHandle)]
    fn handle(this: &ItemWithHandle) -> Result<Promise, JsValue>;
}

impl Handle {
    /// Must be called during the drop event, though it is awaited later. Never call it for a folder:
    /// under Program Files or AppData, Chromium answers with a dialog that blocks the page.
    pub fn of(item: &DataTransferItem) -> impl Future<Output = Option<Self>> + use<> {
        let pending = item
            .unchecked_ref::<ItemWithHandle>()
            .handle()
            .map(JsFuture::from);
        let timeout = TimeoutFuture::new(PATIENCE);
        async move {
            let Either::Left((Ok(handle), _)) = select(pending.ok()?, timeout).await else {
                return None;
            };
            handle.is_object().then(|| handle.unchecked_into())
        }
    }

    pub fn can_pick_folder() -> bool {
        Reflect::has(&gloo::utils::window(), &"showDirectoryPicker".into()).unwrap_or(false)
    }

    /// `None` if the user cancels.
    pub fn pick_folder() -> impl Future<Output = Option<Self>> {
        let picking = JsFuture::from(show_directory_picker());
        async { picking.await.ok().map(JsCast::unchecked_into) }
    }

    /// Whether both are of one file or folder on the disk.
    pub async fn is(&self, other: &Self) -> bool {
        JsFuture::from(self.is_same_entry(other))
            .await
            .is_ok_and(|is| is.is_truthy())
    }

    pub fn is_folder(&self) -> bool {
        self.kind() == "directory"
    }

    /// Asks the user, if the browser wants to. A refusal shows as an error when reading.
    pub async fn ask_permission(&self) {
        JsFuture::from(self.request_permission()).await.ok();
    }

    pub async fn file(&self) -> Result<File, JsValue> {
        Ok(JsFuture::from(self.get_file()).await?.unchecked_into())
    }

    pub async fn children(&self) -> Result<Vec<Self>, JsValue> {
        let (values, mut children) = (self.values(), Vec::new());
        loop {
            let step: Object = JsFuture::from(values.next()?).await?.unchecked_into();
            if Reflect::get(&step, &"done".into())?.is_truthy() {
                return Ok(children);
            }
            children.push(Reflect::get(&step, &"value".into())?.unchecked_into());
        }
    }
}

/// Keeps the handles of the sources called `names` for the next visit.
pub async fn remember(names: &[String], handles: &[Handle]) -> Result<(), JsValue> {
    let list: Array = handles.iter().collect();
    finished(&store().await?.put_with_key(&list, &key(names))?).await?;
    Ok(())
}

pub async fn recall(names: &[String]) -> Result<Vec<Handle>, JsValue> {
    let mut list = finished(&store().await?.get(&key(names))?).await?;
    if list.is_undefined() {
        list = finished(&store().await?.get(&FIRST_KEY.into())?).await?;
    }
    let list = list.dyn_into::<Array>().unwrap_or_default();
    Ok(list.iter().map(JsCast::unchecked_into).collect())
}

fn key(names: &[String]) -> JsValue {
    let sorted: Array = names.iter().map(JsValue::from).collect();
    sorted.sort().into()
}

async fn store() -> Result<IdbObjectStore, JsValue> {
    let factory = gloo::utils::window().indexed_db()?.ok_or("no IndexedDB")?;
    let opening = factory.open_with_u32(DATABASE, VERSION)?;
    let _upgrade = gloo::events::EventListener::once(&opening, "upgradeneeded", {
        let opening = opening.clone();
        move |_| {
            let database = opening.result().map(IdbDatabase::unchecked_from_js);
            database
                .and_then(|database| database.create_object_store(STORE))
                .ok();
        }
    });
    let database: IdbDatabase = finished(&opening).await?.unchecked_into();
    let transaction =
        database.transaction_with_str_and_mode(STORE, IdbTransactionMode::Readwrite)?;
    transaction.object_store(STORE)
}

async fn finished(request: &IdbRequest) -> Result<JsValue, JsValue> {
    called_back(|succeed, fail| {
        request.set_onsuccess(Some(succeed));
        request.set_onerror(Some(fail));
    })
    .await?;
    request.result()
}
