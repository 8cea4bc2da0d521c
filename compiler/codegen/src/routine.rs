//! Machine code that holds nothing of its unit: symbols and places in the source are only numbers in it. So functions
//! that differ in nothing else, as copies of a functor or of a generated function do, are compiled once.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{ExternalName, Function, StackSlot};
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::{CodegenError, Context, FinalizedRelocTarget};
use pannier_base::Fingerprint;
use pannier_runtime::layout::WORD;
use rustc_hash::FxHashMap;

use crate::machine::{Amendment, Machine};
use crate::peephole::{self, FrameState};
use crate::referent::Referent;
use crate::{Options, Platform};

/// A referent with the number of its external name in place of any symbol.
pub type Target = Referent<u32>;

pub struct Routine {
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation<u32>>,
    /// Where the code takes an offset in the thread's record, and that offset.
    pub state_reads: Vec<(u32, usize)>,
    /// The offset to which each call returns, and the call's origin.
    pub calls: Vec<(u32, u32)>,
    /// The offsets from which the code has another origin.
    pub origins: Vec<(u32, u32)>,
    /// The offsets from which the frame is in another state, unless the code has Cranelift's prologue.
    pub frame_changes: Option<Vec<(u32, FrameState)>>,
    pub frame_bytes: u32,
    /// How many words the spill area starts below the frame pointer.
    pub first_slot: u32,
}

pub struct Relocation<Symbol> {
    pub offset: u32,
    pub kind: Reloc,
    pub target: Referent<Symbol>,
    pub addend: i64,
}

/// All that decides a routine, beside Cranelift's IR.
#[derive(Hash)]
pub struct Recipe {
    pub options: Options,
    pub spill_area: StackSlot,
    /// By the number of their external name.
    pub targets: Vec<Target>,
    /// By origin.
    pub amendments: Vec<Option<Amendment>>,
}

impl Recipe {
    fn compile(&self, isa: &dyn TargetIsa, context: &mut Context) -> Result<Routine, CodegenError> {
        context.compile(isa, &mut ControlPlane::default()).map_err(|error| error.inner)?;
        let compiled = context.compiled_code().expect("it has just been compiled");

        let machine = Machine::of(self.options.platform);
        let (mut bytes, mut relocations, mut state_reads) = (compiled.code_buffer().to_vec(), Vec::new(), Vec::new());
        for relocation in compiled.buffer.relocs() {
            // The builder declares each target once, in order, and none of our operations needs a library call.
            let FinalizedRelocTarget::ExternalName(ExternalName::User(name)) = relocation.target else {
                unreachable!("a relocation to something undeclared")
            };
            let (offset, kind, addend) = (relocation.offset, relocation.kind, relocation.addend);
            match self.targets[name.as_u32() as usize] {
                Referent::State(word) => state_reads.push(((machine.load_thread_local)(&mut bytes, offset), word)),
                target => relocations.push(Relocation { offset, kind, target, addend }),
            }
        }
        let ranges = compiled.buffer.get_srclocs_sorted();
        let placed = ranges.iter().filter(|range| !range.loc.is_default());
        for range in placed.clone() {
            if let Some(amendment) = self.amendments[range.loc.bits() as usize] {
                (machine.amend)(&mut bytes[range.start as usize..range.end as usize], amendment);
            }
        }
        let call = |return_offset: u32| {
            let origin = ranges.get(ranges.partition_point(|range| range.end < return_offset))?.loc;
            (!origin.is_default()).then_some((return_offset, origin.bits()))
        };
        let layout = compiled.buffer.frame_layout().expect("every compiled function has a frame layout");
        let mut routine = Routine {
            bytes,
            relocations,
            state_reads,
            calls: compiled.buffer.call_sites().filter_map(|site| call(site.ret_addr)).collect(),
            origins: placed.map(|range| (range.start, range.loc.bits())).collect(),
            frame_changes: None,
            frame_bytes: layout.frame_to_fp_offset,
            first_slot: (layout.frame_to_fp_offset - layout.stackslots[self.spill_area].offset) / WORD as u32,
        };
        if self.options.peephole && self.options.platform == Platform::X86_64Linux {
            peephole::improve(&mut routine, &context.func, compiled, &self.targets);
        }
        for reference in routine.relocations.iter_mut().filter(|it| matches!(it.target, Referent::Foreign(_))) {
            reference.kind = (machine.reach_libraries)(&mut routine.bytes, reference.offset, reference.kind);
        }
        Ok(routine)
    }

    fn key(&self, function: &Function) -> Fingerprint {
        let mut transcript = Transcript(Vec::with_capacity(128 * function.dfg.num_insts()));
        (self, &function.stencil, function.params.base_srcloc()).hash(&mut transcript);
        Fingerprint::of_bytes(&transcript.0)
    }
}

/// Keeps all that a value gives a hasher.
struct Transcript(Vec<u8>);

impl Hasher for Transcript {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("a transcript is read whole")
    }
}

/// A function of more instructions seldom has a twin.
const MOST_INSTRUCTIONS: usize = 2000;

/// The bytes of code in a generation. With what describes them, they take about five times that.
const GENERATION: usize = 1 << 20;

/// The routines that have been compiled or used of late. No object file depends on what it holds.
#[derive(Default)]
pub struct Routines(Mutex<Generations>);

#[derive(Default)]
struct Generations {
    young: FxHashMap<Fingerprint, Arc<Routine>>,
    young_bytes: usize,
    old: FxHashMap<Fingerprint, Arc<Routine>>,
}

impl Generations {
    fn get(&mut self, key: Fingerprint) -> Option<Arc<Routine>> {
        self.young.get(&key).cloned().or_else(|| self.old.remove(&key).map(|routine| self.add(key, routine)))
    }

    fn add(&mut self, key: Fingerprint, routine: Arc<Routine>) -> Arc<Routine> {
        if self.young_bytes > GENERATION {
            (self.old, self.young_bytes) = (std::mem::take(&mut self.young), 0);
        }
        self.young_bytes += routine.bytes.len();
        self.young.insert(key, routine.clone());
        routine
    }
}

impl Routines {
    fn lock(&self) -> MutexGuard<'_, Generations> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The routine for the function in `context`.
    pub(crate) fn compile(
        &self,
        recipe: &Recipe,
        isa: &dyn TargetIsa,
        context: &mut Context,
    ) -> Result<Arc<Routine>, CodegenError> {
        if context.func.dfg.num_insts() > MOST_INSTRUCTIONS {
            return recipe.compile(isa, context).map(Arc::new);
        }
        let key = recipe.key(&context.func);
        if let Some(known) = self.lock().get(key) {
            return Ok(known);
        }
        let routine = Arc::new(recipe.compile(isa, context)?);
        Ok(self.lock().add(key, routine))
    }
}
