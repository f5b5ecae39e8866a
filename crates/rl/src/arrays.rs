//! Where a step writes its results.

use warmath_core::Problem;

use crate::{FIRST_ATTACK, Row};

/// The sizes of a batch's arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub battles: usize,
    /// In each battle.
    pub agents: usize,
    /// In each agent's observation: itself, its allies, then its enemies.
    pub rows: usize,
    /// How many of the rows come before the enemies'.
    pub allies: usize,
    pub actions: usize,
}

impl Shape {
    /// Action `first_cast + spell * rows + row` casts the agent's spell of that number at the unit in that row.
    pub fn first_cast(self) -> usize {
        FIRST_ATTACK + self.rows - self.allies
    }

    pub(crate) fn check(self) -> Result<(), Problem> {
        const MOST_GIB: f64 = 4.0;
        let sizes = [self.battles, self.agents, self.rows, size_of::<Row>()];
        let gib = sizes.map(|size| size as f64).iter().product::<f64>() / f64::from(1 << 30);
        if gib > MOST_GIB {
            let message = format!("each step's observations would take {gib:.1} GiB");
            let help = format!("the most is {MOST_GIB} GiB: use fewer battles or smaller armies");
            return Err(Problem::new(message).help(help));
        }
        Ok(())
    }
}

/// Flat arrays, each of which is overwritten in full.
pub struct Arrays<'a> {
    /// By battle, agent and row.
    pub observations: &'a mut [Row],
    /// By battle, agent and action: whether it is legal.
    pub masks: &'a mut [bool],
    /// By battle and agent.
    pub rewards: &'a mut [f32],
    /// By battle: whether the rules ended it. These three stay as they are while a battle idles.
    pub terminated: &'a mut [bool],
    /// By battle: whether it ran out of time.
    pub truncated: &'a mut [bool],
    /// By battle: the side that won, or -1.
    pub winners: &'a mut [i16],
}

impl<'a> Arrays<'a> {
    /// Takes the first `battles` off the front.
    #[inline]
    pub(crate) fn split_off(&mut self, battles: usize, shape: Shape) -> Self {
        fn front<'a, T>(array: &mut &'a mut [T], length: usize) -> &'a mut [T] {
            array.split_off_mut(..length).expect("the arrays have the batch's shape")
        }
        let agents = battles * shape.agents;
        Self {
            observations: front(&mut self.observations, agents * shape.rows),
            masks: front(&mut self.masks, agents * shape.actions),
            rewards: front(&mut self.rewards, agents),
            terminated: front(&mut self.terminated, battles),
            truncated: front(&mut self.truncated, battles),
            winners: front(&mut self.winners, battles),
        }
    }
}

/// Owns a set of [`Arrays`].
#[derive(Clone, Debug, PartialEq)]
pub struct Buffers {
    pub observations: Vec<Row>,
    pub masks: Vec<bool>,
    pub rewards: Vec<f32>,
    pub terminated: Vec<bool>,
    pub truncated: Vec<bool>,
    pub winners: Vec<i16>,
}

impl Buffers {
    pub fn new(Shape { battles, agents, rows, actions, .. }: Shape) -> Self {
        Self {
            observations: vec![Row::default(); battles * agents * rows],
            masks: vec![false; battles * agents * actions],
            rewards: vec![0.0; battles * agents],
            terminated: vec![false; battles],
            truncated: vec![false; battles],
            winners: vec![0; battles],
        }
    }

    pub fn lend(&mut self) -> Arrays<'_> {
        let Self { observations, masks, rewards, terminated, truncated, winners } = self;
        Arrays { observations, masks, rewards, terminated, truncated, winners }
    }
}
