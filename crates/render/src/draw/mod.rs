//! Turns a [`Plan`] into draw calls, all in one render pass.

mod globals;
mod pipelines;

use std::ops::Range;

use bytemuck::Pod;

pub use pipelines::Layouts;

use crate::gpu::{Gpu, flat_texture};
use crate::plan::{Batch, Instance, Look, Plan};
use crate::store::Pass;
use globals::Globals;
use pipelines::{DEPTH_FORMAT, Pipelines};

/// What a frame cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub draw_calls: u32,
    pub triangles: u64,
}

pub struct Painter {
    gpu: Gpu,
    pipelines: Pipelines,
    globals: wgpu::Buffer,
    bindings: wgpu::BindGroup,
    instances: Refilled,
    markers: Refilled,
    attachments: Option<Attachments>,
}

impl Painter {
    pub fn new(gpu: &Gpu, layouts: &Layouts, format: wgpu::TextureFormat) -> Self {
        let globals =
            gpu.blank_buffer("globals", wgpu::BufferUsages::UNIFORM, size_of::<Globals>());
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            // Mesa's software adapter takes minutes over one frame with it.
            anisotropy_clamp: if gpu.is_software() { 1 } else { 8 },
            ..Default::default()
        });
        let resources = [
            globals.as_entire_binding(),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        Self {
            gpu: gpu.clone(),
            pipelines: Pipelines::new(gpu, layouts, format),
            bindings: gpu.bind("globals", &layouts.globals, resources),
            globals,
            instances: Refilled::new(gpu, 1 << 16),
            markers: Refilled::new(gpu, 1 << 16),
            attachments: None,
        }
    }

    pub fn paint(&mut self, plan: &Plan, target: &wgpu::Texture) -> Cost {
        let gpu = &self.gpu;
        gpu.queue
            .write_buffer(&self.globals, 0, bytemuck::bytes_of(&Globals::new(plan)));
        let mut instances: Vec<Instance> = plan.pools.iter().map(|(_, placed)| *placed).collect();
        let batches: Vec<_> = (plan.batches.iter())
            .map(|batch| {
                let first = instances.len() as u32;
                instances.extend_from_slice(&batch.instances);
                (batch, first..instances.len() as u32)
            })
            .collect();
        self.instances.fill(gpu, &instances);
        self.markers.fill(gpu, &plan.markers);

        self.attachments
            .take_if(|old| old.depth.texture().size() != target.size());
        let attachments = self
            .attachments
            .get_or_insert_with(|| Attachments::new(gpu, target));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = attachments.begin(&mut encoder, target);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_vertex_buffer(1, self.instances.0.slice(..));
        let recorder = Recorder {
            pass,
            pipelines: &self.pipelines,
            plan,
            batches: &batches,
            cost: Cost::default(),
        };
        let cost = recorder.record(&self.markers.0);
        gpu.queue.submit([encoder.finish()]);
        cost
    }
}

/// A vertex buffer that is written anew for each frame.
struct Refilled(wgpu::Buffer);

impl Refilled {
    fn new(gpu: &Gpu, bytes: usize) -> Self {
        Self(gpu.blank_buffer("instances", wgpu::BufferUsages::VERTEX, bytes))
    }

    fn fill<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        if size_of_val(items) as u64 > self.0.size() {
            self.0.destroy();
            *self = Self::new(gpu, size_of_val(items).next_power_of_two());
        }
        gpu.queue
            .write_buffer(&self.0, 0, bytemuck::cast_slice(items));
    }
}

struct Attachments {
    depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
}

impl Attachments {
    fn new(gpu: &Gpu, target: &wgpu::Texture) -> Self {
        let attachment = |label, format| {
            let size = [target.width(), target.height()];
            let descriptor = wgpu::TextureDescriptor {
                sample_count: gpu.samples(),
                ..flat_texture(label, size, format, wgpu::TextureUsages::RENDER_ATTACHMENT)
            };
            gpu.device
                .create_texture(&descriptor)
                .create_view(&Default::default())
        };
        Self {
            depth: attachment("depth", DEPTH_FORMAT),
            multisampled: gpu.smooths.then(|| attachment("samples", target.format())),
        }
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
    ) -> wgpu::RenderPass<'a> {
        let target = target.create_view(&Default::default());
        let (view, resolve_target, store) = match &self.multisampled {
            Some(samples) => (samples, Some(&target), wgpu::StoreOp::Discard),
            None => (&target, None, wgpu::StoreOp::Store),
        };
        let load = wgpu::LoadOp::Clear(wgpu::Color::BLACK);
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops: wgpu::Operations { load, store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}

impl Drop for Attachments {
    fn drop(&mut self) {
        for view in self.multisampled.iter().chain([&self.depth]) {
            view.texture().destroy();
        }
    }
}

struct Recorder<'a> {
    pass: wgpu::RenderPass<'a>,
    pipelines: &'a Pipelines,
    plan: &'a Plan,
    /// Each with its place in the instance buffer.
    batches: &'a [(&'a Batch, Range<u32>)],
    cost: Cost,
}

impl Recorder<'_> {
    fn record(mut self, markers: &wgpu::Buffer) -> Cost {
        let pipelines = self.pipelines;
        // Only the cutout shader can discard.
        let is_cut = self.plan.setting.cut.is_some();
        let opaque = if is_cut {
            &pipelines.cutout
        } else {
            &pipelines.opaque
        };
        self.meshes(opaque, |look, pass| {
            look == Look::Solid && pass == Pass::Opaque
        });
        self.meshes(&pipelines.cutout, |look, pass| {
            look == Look::Solid && pass == Pass::Cutout
        });
        self.terrain();
        self.horizon();
        self.pass.set_pipeline(&pipelines.backdrop);
        self.draw_bare(3, 1);

        self.liquids();
        self.meshes(&pipelines.multiply, |look, pass| {
            look == Look::Solid && pass == Pass::Multiply
        });
        self.meshes(&pipelines.blend, |_, pass| pass == Pass::Blend);
        self.meshes(&pipelines.volume, |look, _| look == Look::Volume);
        for pipeline in [&pipelines.ghost_depth, &pipelines.ghost] {
            self.meshes(pipeline, |look, pass| {
                look == Look::Ghost && pass <= Pass::Cutout
            });
        }

        self.pass.set_vertex_buffer(0, markers.slice(..));
        for pipeline in [&pipelines.marker_behind, &pipelines.marker] {
            self.pass.set_pipeline(pipeline);
            self.draw_bare(4, self.plan.markers.len() as u32);
        }
        self.cost
    }

    fn meshes(&mut self, pipeline: &wgpu::RenderPipeline, takes: impl Fn(Look, Pass) -> bool) {
        self.pass.set_pipeline(pipeline);
        for (batch, instances) in self.batches {
            for part in batch
                .mesh
                .parts
                .iter()
                .filter(|part| takes(batch.look, part.pass))
            {
                batch.mesh.geometry.bind(&mut self.pass);
                self.pass.set_bind_group(1, &part.textures, &[]);
                for indices in part.ranges(batch.groups.as_deref()) {
                    self.draw(indices, instances.clone());
                }
            }
        }
    }

    fn terrain(&mut self) {
        self.pass.set_pipeline(&self.pipelines.terrain);
        for (terrain, details) in &self.plan.tiles {
            terrain.geometry.bind(&mut self.pass);
            self.pass.set_bind_group(1, &terrain.bindings, &[]);
            for patch in &terrain.patches {
                self.pass.set_bind_group(2, &patch.textures, &[]);
                for indices in patch.ranges(details) {
                    self.draw(indices, 0..1);
                }
            }
        }
    }

    fn horizon(&mut self) {
        let atlas = self.plan.surroundings.atlas.as_ref();
        if let Some(geometry) = atlas.and_then(|atlas| atlas.horizon.as_ref()) {
            self.pass.set_pipeline(&self.pipelines.horizon);
            geometry.bind(&mut self.pass);
            for indices in &self.plan.horizon {
                self.draw(indices.clone(), 0..1);
            }
        }
    }

    fn liquids(&mut self) {
        self.pass.set_pipeline(&self.pipelines.liquid);
        for (instance, (pool, _)) in (0..).zip(&self.plan.pools) {
            pool.geometry.bind(&mut self.pass);
            self.draw(0..pool.index_count, instance..instance + 1);
        }
    }

    fn draw(&mut self, indices: Range<u32>, instances: Range<u32>) {
        if !indices.is_empty() && !instances.is_empty() {
            self.cost.draw_calls += 1;
            self.cost.triangles += indices.len() as u64 / 3 * instances.len() as u64;
            self.pass.draw_indexed(indices, 0, instances);
        }
    }

    /// Draws vertices that the shader makes up.
    fn draw_bare(&mut self, vertices: u32, instances: u32) {
        if instances > 0 {
            self.cost.draw_calls += 1;
            self.pass.draw(0..vertices, 0..instances);
        }
    }
}
