//! Every way of drawing: its shader, vertices, blending and depth test.

use phasescope_mesh::TerrainVertex;
use wgpu::{BlendState, CompareFunction, RenderPipeline, VertexStepMode};

use crate::gpu::Gpu;
use crate::plan::{Instance, Marker};
use crate::store::{HorizonVertex, MeshVertex, PoolVertex};

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth24Plus;

const TERRAIN_ATTRIBUTES: [wgpu::VertexAttribute; 3] =
    wgpu::vertex_attr_array![0 => Float32, 1 => Snorm8x4, 2 => Unorm8x4];

/// Twice the product of source and target.
const MULTIPLY_TWICE: BlendState = BlendState {
    color: wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::Dst,
        dst_factor: wgpu::BlendFactor::Src,
        operation: wgpu::BlendOperation::Add,
    },
    alpha: wgpu::BlendComponent::REPLACE,
};

#[derive(Clone)]
pub struct Layouts {
    pub globals: wgpu::BindGroupLayout,
    pub tile: wgpu::BindGroupLayout,
    pub terrain_pages: wgpu::BindGroupLayout,
    pub surface_pages: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = |label, types: &[wgpu::BindingType]| {
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty,
                count: None,
            };
            gpu.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                    label: Some(label),
                    entries: &(0..).zip(types).map(entry).collect::<Vec<_>>(),
                })
        };
        let texture = |view_dimension| wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension,
            multisampled: false,
        };
        let uniforms = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let page = texture(wgpu::TextureViewDimension::D2Array);
        Self {
            globals: layout("globals", &[uniforms, sampler]),
            tile: layout("tile", &[uniforms, texture(wgpu::TextureViewDimension::D2)]),
            terrain_pages: layout("terrain pages", &[page; 4]),
            surface_pages: layout("surface pages", &[page; 2]),
        }
    }
}

pub struct Pipelines {
    pub backdrop: RenderPipeline,
    pub terrain: RenderPipeline,
    pub horizon: RenderPipeline,
    pub liquid: RenderPipeline,
    pub opaque: RenderPipeline,
    pub cutout: RenderPipeline,
    pub multiply: RenderPipeline,
    pub blend: RenderPipeline,
    pub volume: RenderPipeline,
    /// Goes before `ghost`, so that only a ghost's nearest surface shows.
    pub ghost_depth: RenderPipeline,
    pub ghost: RenderPipeline,
    pub marker_behind: RenderPipeline,
    pub marker: RenderPipeline,
}

#[derive(Clone, Copy)]
struct State {
    blend: Option<BlendState>,
    writes: wgpu::ColorWrites,
    writes_depth: bool,
    compare: CompareFunction,
    cull: Option<wgpu::Face>,
    topology: wgpu::PrimitiveTopology,
}

impl State {
    /// Alpha stays as it was cleared, or the page would show through the canvas.
    const SOLID: Self = Self {
        blend: None,
        writes: wgpu::ColorWrites::COLOR,
        writes_depth: true,
        compare: CompareFunction::LessEqual,
        cull: Some(wgpu::Face::Back),
        topology: wgpu::PrimitiveTopology::TriangleList,
    };
    const TWO_SIDED: Self = Self {
        cull: None,
        ..Self::SOLID
    };
    const DEPTH_ONLY: Self = Self {
        writes: wgpu::ColorWrites::empty(),
        ..Self::TWO_SIDED
    };
    const BACKDROP: Self = Self {
        writes_depth: false,
        ..Self::TWO_SIDED
    };
    const TRANSLUCENT: Self = Self {
        blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        ..Self::BACKDROP
    };
    const MULTIPLY: Self = Self {
        blend: Some(MULTIPLY_TWICE),
        ..Self::BACKDROP
    };
    const MARKER: Self = Self {
        topology: wgpu::PrimitiveTopology::TriangleStrip,
        ..Self::TRANSLUCENT
    };
    const MARKER_BEHIND: Self = Self {
        compare: CompareFunction::Greater,
        ..Self::MARKER
    };
}

/// A shader file with what it reads.
struct Program {
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    buffers: Vec<Option<wgpu::VertexBufferLayout<'static>>>,
}

fn buffer<T>(
    step_mode: VertexStepMode,
    attributes: &'static [wgpu::VertexAttribute],
) -> Option<wgpu::VertexBufferLayout<'static>> {
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode,
        attributes,
    })
}

impl Program {
    fn new(
        gpu: &Gpu,
        source: &str,
        groups: &[&wgpu::BindGroupLayout],
        buffers: &[Option<wgpu::VertexBufferLayout<'static>>],
    ) -> Self {
        let source = [include_str!("shaders/common.wgsl"), source].concat();
        Self {
            module: gpu
                .device
                .create_shader_module(wgpu::ShaderModuleDescriptor {
                    label: None,
                    source: wgpu::ShaderSource::Wgsl(source.into()),
                }),
            layout: gpu
                .device
                .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    bind_group_layouts: &groups.iter().copied().map(Some).collect::<Vec<_>>(),
                    ..Default::default()
                }),
            buffers: buffers.to_vec(),
        }
    }

    fn pipeline(
        &self,
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        fragment: &str,
        state: State,
    ) -> RenderPipeline {
        gpu.device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(fragment),
                layout: Some(&self.layout),
                vertex: wgpu::VertexState {
                    module: &self.module,
                    entry_point: Some("vertex"),
                    compilation_options: Default::default(),
                    buffers: &self.buffers,
                },
                primitive: wgpu::PrimitiveState {
                    topology: state.topology,
                    cull_mode: state.cull,
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(state.writes_depth),
                    depth_compare: Some(state.compare),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState {
                    count: gpu.samples(),
                    ..Default::default()
                },
                fragment: Some(wgpu::FragmentState {
                    module: &self.module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState {
                        format,
                        blend: state.blend,
                        write_mask: state.writes,
                    })],
                }),
                multiview_mask: None,
                cache: None,
            })
    }
}

impl Pipelines {
    pub fn new(gpu: &Gpu, layouts: &Layouts, format: wgpu::TextureFormat) -> Self {
        use VertexStepMode::{Instance as PerInstance, Vertex as PerVertex};
        let globals = &layouts.globals;
        let instances = || buffer::<Instance>(PerInstance, &Instance::ATTRIBUTES);
        let backdrop = Program::new(gpu, include_str!("shaders/backdrop.wgsl"), &[globals], &[]);
        let terrain = Program::new(
            gpu,
            include_str!("shaders/terrain.wgsl"),
            &[globals, &layouts.tile, &layouts.terrain_pages],
            &[buffer::<TerrainVertex>(PerVertex, &TERRAIN_ATTRIBUTES)],
        );
        let horizon = Program::new(
            gpu,
            include_str!("shaders/horizon.wgsl"),
            &[globals],
            &[buffer::<HorizonVertex>(
                PerVertex,
                &HorizonVertex::ATTRIBUTES,
            )],
        );
        let liquid = Program::new(
            gpu,
            include_str!("shaders/liquid.wgsl"),
            &[globals],
            &[
                buffer::<PoolVertex>(PerVertex, &PoolVertex::ATTRIBUTES),
                instances(),
            ],
        );
        let surface = Program::new(
            gpu,
            include_str!("shaders/surface.wgsl"),
            &[globals, &layouts.surface_pages],
            &[
                buffer::<MeshVertex>(PerVertex, &MeshVertex::ATTRIBUTES),
                instances(),
            ],
        );
        let marker = Program::new(
            gpu,
            include_str!("shaders/marker.wgsl"),
            &[globals],
            &[buffer::<Marker>(PerInstance, &Marker::ATTRIBUTES)],
        );
        let make = |program: &Program, entry, state| program.pipeline(gpu, format, entry, state);
        Self {
            backdrop: make(&backdrop, "fragment", State::BACKDROP),
            terrain: make(&terrain, "fragment", State::SOLID),
            horizon: make(&horizon, "fragment", State::SOLID),
            liquid: make(&liquid, "fragment", State::TRANSLUCENT),
            opaque: make(&surface, "opaque", State::SOLID),
            cutout: make(&surface, "cutout", State::TWO_SIDED),
            multiply: make(&surface, "multiply", State::MULTIPLY),
            blend: make(&surface, "blend", State::TRANSLUCENT),
            volume: make(&surface, "volume", State::TRANSLUCENT),
            ghost_depth: make(&surface, "cutout", State::DEPTH_ONLY),
            ghost: make(&surface, "cutout", State::TRANSLUCENT),
            marker_behind: make(&marker, "behind", State::MARKER_BEHIND),
            marker: make(&marker, "in_sight", State::MARKER),
        }
    }
}
