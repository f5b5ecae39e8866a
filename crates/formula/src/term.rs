//! A compiled formula is a tree of terms.

use std::ops::Range;
use std::sync::Arc;

use crate::Table;

/// Which of a run's lists of numbers a name reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bank {
    Own,
    Other,
    Shared,
}

/// The bytes of a formula's text that an operation came from.
pub(crate) type Span = Range<u16>;

#[derive(Clone, Debug)]
pub enum Term {
    Number(f64),
    Read(Bank, usize),
    /// One of the run's [`Steps`](crate::Steps).
    Step(usize),
    Unary(Unary, Box<Term>, Span),
    Binary(Binary, Box<[Term; 2]>, Span),
    And(Box<[Term; 2]>),
    Or(Box<[Term; 2]>),
    If(Box<[Term; 3]>),
    /// The sum of the best so many, of so many dice, of so many sides.
    Best(Box<[Term; 3]>, Span),
    Lookup(Arc<Table>, Box<[Term]>, Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Not,
    Abs,
    Floor,
    Ceil,
    Round,
    Trunc,
    Sqrt,
    Log,
    Chance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Drops the fraction, as C does.
    DivideWhole,
    Remainder,
    Power,
    Min,
    Max,
    Dice,
    Between,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Binary {
    pub(crate) fn compares(self) -> bool {
        use Binary::*;
        matches!(self, Equal | Unequal | Less | AtMost | Greater | AtLeast)
    }
}

impl Term {
    /// Rolls the dice whose count, sides and bonus stand in a row from `first`.
    pub fn roll(bank: Bank, first: usize) -> Self {
        let [count, sides, plus] = [0, 1, 2].map(|part| Self::Read(bank, first + part));
        let dice = Self::Binary(Binary::Dice, Box::new([count, sides]), 0..0);
        Self::Binary(Binary::Add, Box::new([dice, plus]), 0..0)
    }

    pub(crate) fn parts(&self) -> &[Self] {
        match self {
            Self::Number(_) | Self::Read(..) | Self::Step(_) => &[],
            Self::Unary(_, part, _) => std::slice::from_ref(part),
            Self::Binary(_, parts, _) | Self::And(parts) | Self::Or(parts) => &parts[..],
            Self::If(parts) | Self::Best(parts, _) => &parts[..],
            Self::Lookup(_, keys, _) => keys,
        }
    }

    /// Whether this operation itself draws on luck.
    pub(crate) fn is_roll(&self) -> bool {
        matches!(
            self,
            Self::Unary(Unary::Chance, ..)
                | Self::Binary(Binary::Dice | Binary::Between, ..)
                | Self::Best(..)
        )
    }

    pub(crate) fn is_condition(&self) -> bool {
        match self {
            Self::Binary(operation, ..) => operation.compares(),
            Self::Unary(operation, ..) => matches!(operation, Unary::Not | Unary::Chance),
            _ => matches!(self, Self::And(_) | Self::Or(_)),
        }
    }
}
