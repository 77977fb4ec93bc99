//! Runs a query as a leader would, with no tab around it.

use leader_proto::{
    AnyQuery, Data, DecodeContext, Endpoint, FetchContext, FetchError, Query, Request, Response,
    TabCount, WallTime, millis,
};
use lookout_data::Millis;

use crate::prometheus::PrometheusQuery;

/// What is known when a request is made.
pub struct Occasion<'a> {
    pub wall: Millis,
    pub interval: Millis,
    pub held: Option<&'a Data>,
    pub is_forced: bool,
}

/// A query, and the request that it has made.
pub struct Sent(PrometheusQuery, Request, Millis);

pub fn at(wall: Millis) -> Occasion<'static> {
    Occasion { wall, interval: 5_000, held: None, is_forced: false }
}

pub fn prepare(query: &AnyQuery, occasion: Occasion) -> (Request, Sent) {
    let query: PrometheusQuery = query.downcast().unwrap();
    let request = query.request(&FetchContext {
        endpoint: &Endpoint::new("prom", "http://prom"),
        server_time: WallTime::from_millis(occasion.wall),
        interval: millis(occasion.interval),
        previous: occasion.held.map(|data| data.get().unwrap()),
        is_forced: occasion.is_forced,
    });
    (request.clone(), Sent(query, request, occasion.wall))
}

pub fn decode(response: Response, Sent(query, request, wall): Sent) -> Result<Data, FetchError> {
    let cx = DecodeContext {
        request: &request,
        earlier_pages: &[],
        has_more_pages: false,
        took: millis(0),
        received_at: WallTime::from_millis(wall),
        interval: millis(5_000),
        is_resumed: false,
        tabs: TabCount::default(),
    };
    query.decode(response, &cx).map(Data::new::<PrometheusQuery>)
}
