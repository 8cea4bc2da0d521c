//! A unit's object file: its code, through `cranelift-object`, and then the sections that describe or accompany it.

mod data;
mod debug;
mod frame_table;
mod scopes;
mod startup;

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use cranelift_codegen::ir::Signature;
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_module::{FuncOrDataId, Linkage, Module, ModuleReloc, ModuleRelocTarget};
use cranelift_object::{ObjectBuilder, ObjectModule};
use object::write::{self, Object, SectionId, SymbolId, SymbolSection};
use object::{RelocationFlags, SectionKind, SymbolFlags, SymbolKind, SymbolScope, elf};
use pannier_middle::ir::Symbol;
use pannier_middle::ir::closed::Unit;
use pannier_runtime::layout::{closure, symbol};
use pannier_syntax::LineTable;
use rustc_hash::FxHashMap;
pub use startup::startup;

use crate::function::MachineCode;
use crate::machine::Machine;
use crate::referent::Referent;
use crate::routine::Relocation;
use crate::{Error, Options};

const CODE_ALIGNMENT: u64 = 16;

/// What stands before a function that has a second entry, and ends with the distance to that.
const LEAD: &[u8] = &[0; CODE_ALIGNMENT as usize];

/// An object file whose code is in place.
struct Output {
    object: Object<'static>,
    machine: &'static Machine,
    symbols: FxHashMap<Referent, SymbolId>,
    split_sections: bool,
    /// The sections that everything of their name shares, unless sections are split.
    shared: FxHashMap<&'static str, SectionId>,
}

pub fn write(
    unit: &Unit,
    code: &[MachineCode],
    lines: &LineTable,
    isa: OwnedTargetIsa,
    options: Options,
) -> Result<Vec<u8>, Error> {
    let mut output = Output::with_code(unit, code, isa, options)?;
    output.fill_leads(code)?;
    output.relocate_state_reads(code)?;
    data::write(&mut output, unit)?;
    let scopes = scopes::Scopes::new(&unit.scopes);
    frame_table::write(&mut output, unit, code, &scopes, lines)?;
    debug::write(&mut output, unit, code, &scopes, lines)?;
    code.iter().for_each(|function| output.name_function(function));
    output.object.write().map_err(Error::object)
}

impl Output {
    fn with_code(unit: &Unit, code: &[MachineCode], isa: OwnedTargetIsa, options: Options) -> Result<Self, Error> {
        let mut builder = ObjectBuilder::new(isa, unit.path.as_str(), cranelift_module::default_libcall_names())
            .map_err(Error::object)?;
        builder.per_function_section(options.split_sections);
        let mut module = ObjectModule::new(builder);

        // The code is already compiled, so the module needs no real signatures.
        let signature = Signature::new(CallConv::Tail);
        let declare = |function: &MachineCode| {
            module.declare_function(function.symbol.as_str(), Linkage::Local, &signature).map_err(Error::object)
        };
        let functions = code.iter().map(declare).collect::<Result<Vec<_>, _>>()?;
        let mut declared: FxHashMap<_, _> = code
            .iter()
            .zip(&functions)
            .map(|(code, &id)| (Referent::Item(code.symbol), FuncOrDataId::Func(id)))
            .collect();

        for (function, id) in code.iter().zip(functions) {
            let lead = if function.second_entry.is_some() { LEAD } else { &[] };
            let mut relocations = Vec::with_capacity(function.routine.relocations.len());
            for Relocation { offset, kind, target, addend } in function.relocations() {
                if let Entry::Vacant(entry) = declared.entry(target) {
                    let id =
                        module.declare_data(&target.name(), Linkage::Import, false, false).map_err(Error::object)?;
                    entry.insert(FuncOrDataId::Data(id));
                }
                relocations.push(ModuleReloc {
                    offset: offset + lead.len() as u32,
                    kind,
                    name: ModuleRelocTarget::from(declared[&target]),
                    addend,
                });
            }
            let code = &function.routine.bytes[..];
            let bytes = if lead.is_empty() { Cow::from(code) } else { [lead, code].concat().into() };
            module.define_function_bytes(id, CODE_ALIGNMENT, &bytes, &relocations).map_err(Error::object)?;
        }

        let product = module.finish();
        let symbol = |id| match id {
            FuncOrDataId::Func(id) => product.function_symbol(id),
            FuncOrDataId::Data(id) => product.data_symbol(id),
        };
        let symbols = declared.into_iter().map(|(target, id)| (target, symbol(id))).collect();
        Ok(Self {
            object: product.object,
            machine: Machine::of(options.platform),
            symbols,
            split_sections: options.split_sections,
            shared: FxHashMap::default(),
        })
    }

    /// The symbol of a target, which is undefined until something defines it.
    fn symbol(&mut self, target: Referent) -> SymbolId {
        *self.symbols.entry(target).or_insert_with(|| self.object.add_symbol(undefined(&target.name())))
    }

    /// A symbol and an offset from it that give a target's address: its section, if it is defined here.
    fn anchor(&mut self, target: Referent) -> (SymbolId, u64) {
        let id = self.symbol(target);
        match *self.object.symbol(id) {
            write::Symbol { section: SymbolSection::Section(section), value, .. } => {
                (self.object.section_symbol(section), value)
            }
            _ => (id, 0),
        }
    }

    /// Also moves each such function's symbol past its lead.
    fn fill_leads(&mut self, code: &[MachineCode]) -> Result<(), Error> {
        for (function, second) in code.iter().filter_map(|function| Some((function, function.second_entry?))) {
            let [first, second] = [function.symbol, second].map(|code| self.symbol(Referent::Item(code)));
            let symbol = self.object.symbol_mut(first);
            (symbol.value, symbol.size) = (symbol.value + LEAD.len() as u64, symbol.size - LEAD.len() as u64);
            let ((section, start), back) = (self.location(function), i64::from(closure::SECOND_ENTRY_DISTANCE));
            self.relocate(
                section,
                start.wrapping_add_signed(back),
                self.machine.relocations.relative_32,
                second,
                back,
            )?;
        }
        Ok(())
    }

    fn relocate_state_reads(&mut self, code: &[MachineCode]) -> Result<(), Error> {
        let state = self.object.add_symbol(write::Symbol { kind: SymbolKind::Tls, ..undefined(symbol::STATE) });
        for function in code {
            let (section, start) = self.location(function);
            for &(offset, word) in &function.routine.state_reads {
                for fixup in self.machine.thread_local_fixups {
                    self.relocate(section, start + u64::from(offset + fixup.offset), fixup.kind, state, word as i64)?;
                }
            }
        }
        Ok(())
    }

    /// The section, and the offset in it, of a function's code.
    fn location(&self, function: &MachineCode) -> (SectionId, u64) {
        let symbol = self.object.symbol(self.symbols[&Referent::Item(function.symbol)]);
        (symbol.section.id().expect("the module has defined every function"), symbol.value)
    }

    /// A section for something that the linker should be able to drop on its own.
    fn section(&mut self, name: &'static str, kind: SectionKind) -> SectionId {
        let mut add = || self.object.add_section(Vec::new(), name.into(), kind);
        if self.split_sections { add() } else { *self.shared.entry(name).or_insert_with(add) }
    }

    fn relocate(
        &mut self,
        section: SectionId,
        offset: u64,
        r_type: u32,
        symbol: SymbolId,
        addend: i64,
    ) -> Result<(), Error> {
        let relocation = write::Relocation { offset, symbol, addend, flags: RelocationFlags::Elf { r_type } };
        self.object.add_relocation(section, relocation).map_err(Error::object)
    }

    /// Makes the linker keep `section` whenever it keeps the code at `code`.
    fn keep_with(&mut self, code: (SectionId, u64), section: SectionId) -> Result<(), Error> {
        let symbol = self.object.section_symbol(section);
        self.relocate(code.0, code.1, self.machine.relocations.none, symbol, 0)
    }

    /// Gives a function's own symbol the name that a user would write, for profilers and debuggers. That name may not
    /// be unique, so other units link to a label at the same address, which those tools skip because it is hidden.
    fn name_function(&mut self, function: &MachineCode) {
        let ((section, value), id) = (self.location(function), self.symbol(Referent::Item(function.symbol)));
        self.object.symbol_mut(id).name = display_name(function.symbol).into_bytes();
        if function.exported {
            let flags = SymbolFlags::Elf { st_info: elf::STB_GLOBAL << 4 | elf::STT_NOTYPE, st_other: elf::STV_HIDDEN };
            let section = SymbolSection::Section(section);
            self.object.add_symbol(write::Symbol { value, section, flags, ..undefined(function.symbol.as_str()) });
        }
    }
}

fn undefined(name: &str) -> write::Symbol {
    write::Symbol {
        name: name.into(),
        value: 0,
        size: 0,
        kind: SymbolKind::Data,
        scope: SymbolScope::Dynamic,
        weak: false,
        section: SymbolSection::Undefined,
        flags: SymbolFlags::None,
    }
}

/// A function's name for debuggers and profilers: `Lib.A.f.(fun)`, or `Lib.A` for top-level code.
fn display_name(function: Symbol) -> String {
    if let Some(unit) = function.unit().filter(|_| function.as_str().contains("$$")) {
        return unit.to_string();
    }
    fn readable(component: &str) -> &str {
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        match component.rsplit_once('~').filter(|(_, number)| is_number(number)).map_or(component, |(name, _)| name) {
            "fun" => "(fun)",
            name => name,
        }
    }
    let mut name = function.to_string();
    // The code of a pack's member lies inside a function that is named after the member.
    if let Some(unit) = function.unit()
        && let Some(rest) = name.strip_prefix(&format!("{unit}.{}", unit.name()))
        && (rest.is_empty() || rest.starts_with('.'))
    {
        name = format!("{unit}{rest}");
    }
    name.split('.').map(readable).filter(|&component| component != "_").collect::<Vec<_>>().join(".")
}
