//! The device, held to the limits of WebGL2 on every back end so that all draw the same picture.

use bytemuck::Pod;

/// Why nothing can be drawn.
#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error("no graphics adapter was found ({0})")]
    NoAdapter(#[from] wgpu::RequestAdapterError),
    #[error("the graphics adapter refused to start ({0})")]
    NoDevice(#[from] wgpu::RequestDeviceError),
    #[error("a picture of {width} by {height} pixels is outside this adapter's range, 1 to {most}")]
    BadSize { width: u32, height: u32, most: u32 },
    #[error("the picture could not be read back ({0})")]
    ReadBack(String),
}

/// An open device.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Whether BC textures go to the device as they are. If not, they are decoded first.
    pub takes_compressed: bool,
    /// Whether edges are smoothed, which a software adapter is too slow to do for every frame.
    pub smooths: bool,
}

impl Gpu {
    /// Opens the fastest adapter that can draw to `surface`.
    pub async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, GpuError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await?;
        let compression = adapter.features() & wgpu::Features::TEXTURE_COMPRESSION_BC;
        let limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("phasescope"),
            required_features: compression,
            required_limits: limits,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await?;
        Ok(Self {
            smooths: adapter.get_info().device_type != wgpu::DeviceType::Cpu,
            adapter,
            device,
            queue,
            takes_compressed: !compression.is_empty(),
        })
    }

    /// The longest side of a texture or picture, in pixels.
    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub(crate) fn samples(&self) -> u32 {
        if self.smooths { 4 } else { 1 }
    }

    /// The items must come to a multiple of four bytes.
    fn buffer<T: Pod>(&self, label: &str, usage: wgpu::BufferUsages, items: &[T]) -> wgpu::Buffer {
        // Not mapped at creation, since that panics once the device is lost.
        let buffer = self.blank_buffer(label, usage, size_of_val(items));
        self.queue
            .write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }

    /// A buffer to be filled through the queue.
    pub(crate) fn blank_buffer(
        &self,
        label: &str,
        usage: wgpu::BufferUsages,
        size: usize,
    ) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// Binds the resources in order, from binding 0.
    pub(crate) fn bind<'a>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout,
            entries: &entries,
        })
    }
}

/// A plain texture of one layer and one level, for the caller to adjust.
pub(crate) fn flat_texture(
    label: &str,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// Vertices and the indices into them, on the device.
pub(crate) struct Geometry {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    format: wgpu::IndexFormat,
}

impl Geometry {
    /// `None` if there is nothing to draw, or more than a buffer can hold.
    pub fn new<V: Pod>(gpu: &Gpu, label: &str, vertices: &[V], indices: &[u32]) -> Option<Self> {
        let largest = size_of_val(vertices).max(size_of_val(indices)) as u64;
        if indices.is_empty() || largest > gpu.device.limits().max_buffer_size {
            return None;
        }
        let usage = wgpu::BufferUsages::INDEX;
        // WebGL2 reads the index 65,535 as "restart the strip".
        let (indices, format) = if vertices.len() < usize::from(u16::MAX) {
            let mut short: Vec<u16> = indices.iter().map(|&index| index as u16).collect();
            short.resize(short.len().next_multiple_of(2), 0);
            (gpu.buffer(label, usage, &short), wgpu::IndexFormat::Uint16)
        } else {
            (gpu.buffer(label, usage, indices), wgpu::IndexFormat::Uint32)
        };
        Some(Self {
            vertices: gpu.buffer(label, wgpu::BufferUsages::VERTEX, vertices),
            indices,
            format,
        })
    }

    pub fn bytes(&self) -> u64 {
        self.vertices.size() + self.indices.size()
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), self.format);
    }
}

impl Drop for Geometry {
    /// A browser would otherwise keep the memory until its garbage collector runs.
    fn drop(&mut self) {
        self.vertices.destroy();
        self.indices.destroy();
    }
}
