//! The choice among a switch's cases: a binary search that ends in tables where the keys are dense.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{self, InstBuilder, JumpTableData, Value};

use super::clif::Clif;
use crate::referent;

/// A switch becomes a table if it has this many cases, and they fill this share of their range.
const MIN_TABLE_CASES: usize = 5;
const MAX_TABLE_ENTRIES_PER_CASE: i128 = 8;

pub struct Dispatch<'a, 'f> {
    pub clif: &'a mut Clif<'f>,
    pub value: Value,
    pub is_tagged: bool,
    pub default: Option<ir::Block>,
}

impl Dispatch<'_, '_> {
    fn compare(&mut self, condition: IntCC, key: i64) -> Value {
        self.clif.ins().icmp_imm_s(condition, self.value, if self.is_tagged { referent::tagged(key) } else { key })
    }

    pub fn among(&mut self, cases: &[(i64, ir::Block)]) {
        match (cases, self.default) {
            ([], None) => self.clif.unreachable(),
            ([], Some(only)) | (&[(_, only)], None) => self.clif.jump(only, &[]),
            (&[(key, case)], Some(other)) | (&[(key, case), (_, other)], None) => {
                let matches = self.compare(IntCC::Equal, key);
                self.clif.ins().brif(matches, case, &[], other, &[]);
            }
            (&[(key, case), ..], _) if cases.len() <= 3 => {
                let (matches, rest) = (self.compare(IntCC::Equal, key), self.clif.new_block());
                self.clif.ins().brif(matches, case, &[], rest, &[]);
                self.clif.switch_to(rest);
                self.among(&cases[1..]);
            }
            _ if is_dense(cases) => self.table(cases),
            _ => {
                let (lower, upper) = cases.split_at(cases.len() / 2);
                let is_lower = self.compare(IntCC::SignedLessThan, upper[0].0);
                for (start, half) in self.clif.branch(is_lower).into_iter().zip([lower, upper]) {
                    self.clif.switch_to(start);
                    self.among(half);
                }
            }
        }
    }

    fn table(&mut self, cases: &[(i64, ir::Block)]) {
        let ((low, _), (high, last)) = (cases[0], cases[cases.len() - 1]);
        let key = if self.is_tagged { self.clif.ins().sshr_imm_u(self.value, 1) } else { self.value };
        let index = if low == 0 { key } else { self.clif.ins().iadd_imm_s(key, -low) };
        // A table checks only the 32 bits of its index.
        if let Some(default) = self.default {
            let (is_inside, inside) =
                (self.clif.ins().icmp_imm_s(IntCC::UnsignedLessThanOrEqual, index, high - low), self.clif.new_block());
            self.clif.ins().brif(is_inside, inside, &[], default, &[]);
            self.clif.switch_to(inside);
        }
        let other = self.default.unwrap_or(last);
        let mut blocks = vec![other; (high - low + 1) as usize];
        cases.iter().for_each(|&(key, case)| blocks[(key - low) as usize] = case);

        let function = self.clif.function();
        let entries: Vec<_> = blocks.into_iter().map(|block| function.dfg.block_call(block, &[])).collect();
        let other = function.dfg.block_call(other, &[]);
        let table = function.create_jump_table(JumpTableData::new(other, &entries));
        let index = self.clif.ins().ireduce(I32, index);
        self.clif.ins().br_table(index, table);
    }
}

fn is_dense(cases: &[(i64, ir::Block)]) -> bool {
    let range = i128::from(cases[cases.len() - 1].0) - i128::from(cases[0].0);
    cases.len() >= MIN_TABLE_CASES && range < cases.len() as i128 * MAX_TABLE_ENTRIES_PER_CASE
}
