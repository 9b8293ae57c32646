//! The canvas as something to draw on, through WebGPU where the browser has it and WebGL2 if not.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures::StreamExt;
use futures::channel::mpsc;
use gloo::events::EventListener;
use phasescope_render::{Frame, Gpu, Renderer, wgpu};
use web_sys::HtmlCanvasElement;

pub struct Display {
    pub renderer: Renderer,
    pub gpu: Gpu,
    surface: wgpu::Surface<'static>,
    format: wgpu::TextureFormat,
    size: [u32; 2],
    has_drawn: Arc<AtomicBool>,
    _on_context_lost: EventListener,
}

impl Display {
    /// Also returns a future that gives the reason when the device fails.
    pub async fn open(
        canvas: HtmlCanvasElement,
        backends: wgpu::Backends,
    ) -> Result<(Self, impl Future<Output = Option<String>>), String> {
        let descriptor = wgpu::InstanceDescriptor {
            backends,
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone()));
        let surface = surface.map_err(|_| "this browser offers neither WebGPU nor WebGL2")?;
        let gpu = Gpu::open(&instance, Some(&surface))
            .await
            .map_err(|error| error.to_string())?;
        // WebGL2 offers an sRGB format first, which would encode the game's colours twice.
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let format = formats.into_iter().find(|format| !format.has_srgb_suffix());
        let format = format.ok_or("the canvas has no plain colour format")?;

        let (failed, mut failures) = mpsc::unbounded();
        let report = move |reason: String| drop(failed.unbounded_send(reason));
        let (on_lost, on_error) = (report.clone(), report.clone());
        gpu.device
            .set_device_lost_callback(move |_, reason| on_lost(reason));
        gpu.device
            .on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
                on_error(error.to_string())
            }));
        let on_context_lost = move |_: &_| report("the browser took back the WebGL context".into());
        let display = Self {
            renderer: Renderer::new(&gpu, format),
            gpu,
            surface,
            format,
            size: [0; 2],
            has_drawn: Arc::new(true.into()),
            _on_context_lost: EventListener::new(&canvas, "webglcontextlost", on_context_lost),
        };
        Ok((display, async move { failures.next().await }))
    }

    pub fn backend(&self) -> &'static str {
        match self.gpu.adapter.get_info().backend {
            wgpu::Backend::BrowserWebGpu => "webgpu",
            _ => "webgl2",
        }
    }

    pub fn draw(&mut self, frame: &Frame, size @ [width, height]: [u32; 2]) {
        if std::mem::replace(&mut self.size, size) != size {
            let configuration = wgpu::SurfaceConfiguration {
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                format: self.format,
                color_space: wgpu::SurfaceColorSpace::Auto,
                width,
                height,
                present_mode: wgpu::PresentMode::Fifo,
                desired_maximum_frame_latency: 2,
                alpha_mode: wgpu::CompositeAlphaMode::Opaque,
                view_formats: Vec::new(),
            };
            self.surface.configure(&self.gpu.device, &configuration);
        }
        // A canvas refuses only once its device is lost, which is reported on its own.
        if let wgpu::CurrentSurfaceTexture::Success(target)
        | wgpu::CurrentSurfaceTexture::Suboptimal(target) = self.surface.get_current_texture()
        {
            self.renderer.draw(frame, &target.texture);
            self.gpu.queue.present(target);
            let has_drawn = Arc::new(AtomicBool::new(false));
            self.has_drawn = has_drawn.clone();
            let done = move || has_drawn.store(true, Ordering::Relaxed);
            self.gpu.queue.on_submitted_work_done(done);
        }
    }

    /// Whether the device is still at work on the last frame.
    pub fn is_drawing(&self) -> bool {
        self.gpu.device.poll(wgpu::PollType::Poll).is_ok()
            && !self.has_drawn.load(Ordering::Relaxed)
    }
}

impl Drop for Display {
    /// A browser would otherwise keep the memory until its garbage collector runs.
    fn drop(&mut self) {
        self.gpu.device.destroy();
    }
}
