//! Drawing without a window.

use phasescope_mesh::{AssetKey, Loaded};

use crate::gpu::flat_texture;
use crate::{Cost, Frame, Gpu, GpuError, Renderer, View};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Rows of pixels, from the top.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 4]>,
}

/// A renderer with a texture of its own to draw on.
pub struct Offscreen {
    pub renderer: Renderer,
    gpu: Gpu,
    target: wgpu::Texture,
}

impl Gpu {
    /// Opens the fastest adapter of this machine, which may be a software one.
    pub fn headless() -> Result<Self, GpuError> {
        let descriptor = wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance = wgpu::Instance::new(descriptor.with_env());
        let gpu = pollster::block_on(Self::open(&instance, None))?;
        Ok(Self {
            smooths: true,
            ..gpu
        })
    }
}

impl Offscreen {
    pub fn new(gpu: &Gpu, size @ [width, height]: [u32; 2]) -> Result<Self, GpuError> {
        // A larger picture would not fit in the buffer that reads it back.
        let most = gpu.largest_side().min(8192);
        if size.iter().any(|side| !(1..=most).contains(side)) {
            return Err(GpuError::BadSize {
                width,
                height,
                most,
            });
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        Ok(Self {
            renderer: Renderer::new(gpu, FORMAT),
            target: gpu
                .device
                .create_texture(&flat_texture("picture", size, FORMAT, usage)),
            gpu: gpu.clone(),
        })
    }

    /// Loads all that the view needs.
    pub fn settle(&mut self, view: &View, mut load: impl FnMut(&AssetKey) -> Loaded) -> Frame {
        loop {
            let frame = self.renderer.plan(view);
            // Frees the copies of what was uploaded.
            self.gpu.queue.submit([]);
            if self.renderer.outstanding() == 0 {
                return frame;
            }
            while let Some(key) = self.renderer.next_request() {
                self.renderer.receive(load(&key));
            }
        }
    }

    /// Returns once the device has finished.
    pub fn draw(&mut self, frame: &Frame) -> Result<Cost, GpuError> {
        let cost = self.renderer.draw(frame, &self.target);
        self.wait()?;
        Ok(cost)
    }

    /// What was drawn last.
    pub fn read(&self) -> Result<Picture, GpuError> {
        let size @ [width, height] = [self.target.width(), self.target.height()];
        let pitch = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = pitch as usize * height as usize;
        let buffer = self
            .gpu
            .blank_buffer("picture", wgpu::BufferUsages::MAP_READ, bytes);
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(pitch),
            ..Default::default()
        };
        let destination = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout,
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            self.target.as_image_copy(),
            destination,
            self.target.size(),
        );
        self.gpu.queue.submit([encoder.finish()]);
        // A failure to map shows when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.wait()?;
        let mapped = buffer
            .get_mapped_range(..)
            .map_err(|error| GpuError::ReadBack(error.to_string()))?;
        let rows = mapped
            .chunks(pitch as usize)
            .map(|row| &row.as_chunks().0[..width as usize]);
        let pixels = rows.collect::<Vec<_>>().concat();
        Ok(Picture { size, pixels })
    }

    fn wait(&self) -> Result<(), GpuError> {
        let done = self.gpu.device.poll(wgpu::PollType::wait_indefinitely());
        done.map(drop)
            .map_err(|error| GpuError::ReadBack(error.to_string()))
    }
}
