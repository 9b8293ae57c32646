//! Handles to dropped files and folders, which outlive the page. Only Chromium gives them.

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
const KEY: &str = "sources";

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

    type ItemWithHandle;

    #[wasm_bindgen(method, catch, js_name = getAsFileSystemHandle)]
    fn handle(this: &ItemWithHandle) -> Result<Promise, JsValue>;
}

impl Handle {
    /// Must be called during the drop event, though it is awaited later.
    pub fn of(item: &DataTransferItem) -> impl Future<Output = Option<Self>> + use<> {
        let pending = item
            .unchecked_ref::<ItemWithHandle>()
            .handle()
            .map(JsFuture::from);
        async move {
            let handle = pending.ok()?.await.ok()?;
            handle.is_object().then(|| handle.unchecked_into())
        }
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

/// Keeps `handles` for the next visit, in place of any kept before.
pub async fn remember(handles: &[Handle]) -> Result<(), JsValue> {
    let list: Array = handles.iter().collect();
    finished(&store().await?.put_with_key(&list, &KEY.into())?).await?;
    Ok(())
}

pub async fn recall() -> Result<Vec<Handle>, JsValue> {
    let list = finished(&store().await?.get(&KEY.into())?).await?;
    let list = list.dyn_into::<Array>().unwrap_or_default();
    Ok(list.iter().map(JsCast::unchecked_into).collect())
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
