//! How an ecosystem turns its own events into sections.

use std::any::Any;

use super::{Ledger, Steps};
use crate::framing::LaneId;
use crate::model::{Listing, Location, Place, Scope, StepId};

/// An event of an ecosystem's own type.
pub type OwnEvent = Box<dyn Any + Send>;

/// Follows one ecosystem through a build.
pub trait Replay: Send {
    /// What its readers pass to [`Events::own`](crate::readers::Events::own). No other replay takes this type.
    type Event: Any;

    /// Returns what follows from the event for another ecosystem.
    fn apply(
        &mut self,
        event: Self::Event,
        context: &Context,
        ledger: &mut Ledger,
    ) -> Option<OwnEvent>;

    /// Takes in a list of a capture, or hands back one that is not its own.
    fn capture(&mut self, listing: Listing, _: &Context, _: &mut Ledger) -> Option<Listing> {
        Some(listing)
    }

    /// The log is over: puts in the ledger whatever it has held back.
    fn finish(self, steps: &Steps, ledger: &mut Ledger);
}

/// Where an event happened.
pub struct Context<'a> {
    pub lane: LaneId,
    pub place: &'a Place,
    /// The scope of the job and stage.
    pub machine: &'a Scope,
    pub step: Option<StepId>,
    pub at: Location,
}

/// What follows from an event that was taken, or else the event itself.
type Offer = Result<Option<OwnEvent>, OwnEvent>;

/// A [`Replay`] of any type of event.
pub trait AnyReplay: Send {
    fn offer(&mut self, event: OwnEvent, context: &Context, ledger: &mut Ledger) -> Offer;

    fn offer_listing(
        &mut self,
        listing: Listing,
        context: &Context,
        ledger: &mut Ledger,
    ) -> Option<Listing>;

    fn close(self: Box<Self>, steps: &Steps, ledger: &mut Ledger);
}

impl<R: Replay> AnyReplay for R {
    fn offer(&mut self, event: OwnEvent, context: &Context, ledger: &mut Ledger) -> Offer {
        Ok(self.apply(*event.downcast()?, context, ledger))
    }

    fn offer_listing(
        &mut self,
        listing: Listing,
        context: &Context,
        ledger: &mut Ledger,
    ) -> Option<Listing> {
        self.capture(listing, context, ledger)
    }

    fn close(self: Box<Self>, steps: &Steps, ledger: &mut Ledger) {
        self.finish(steps, ledger);
    }
}
