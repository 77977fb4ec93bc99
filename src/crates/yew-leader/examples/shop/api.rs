//! What the shop asks of its server.

use serde::{Deserialize, Serialize};
use yew_leader::{
    Endpoint, Json, Mutation, OptimisticUpdates, Query, QueryKey, QueryOptions, Request, minutes,
};

/// The shop's data seldom changes by itself, so a new tab need not fetch it again.
pub fn options() -> QueryOptions {
    QueryOptions { stale_time: minutes(5), ..QueryOptions::default() }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub id: u32,
    pub state: String,
    pub customer: u32,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Person {
    pub name: String,
}

#[derive(Deserialize)]
pub struct Page {
    pub ids: Vec<u32>,
    pub next: Option<u32>,
}

pub fn page_from(first: u32) -> Json<Page> {
    Json::get(format!("api/orders?from={first}"))
}

pub fn customer(id: u32) -> Json<Person> {
    Json::get(QueryKey::from("api/customers").segment(id))
}

pub fn me() -> Json<Person> {
    Json::get("api/me")
}

/// A kind of the app's own. It could also make its own request, or read the reply in its own way.
#[derive(Serialize, Deserialize)]
pub struct OrderById(pub u32);

impl Query for OrderById {
    const KIND: &'static str = "order/1";
    type Output = Order;

    fn key(&self) -> QueryKey {
        QueryKey::from("api/order").segment(self.0)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Cancel(pub u32);

impl Mutation for Cancel {
    const KIND: &'static str = "cancel/1";

    fn endpoint(&self) -> &str {
        "api"
    }

    fn request(&self, api: &Endpoint) -> Request {
        api.post("cancel").json(&self.0)
    }

    fn invalidates(&self) -> Vec<QueryKey> {
        vec![OrderById(self.0).key()]
    }

    fn optimistic(&self, updates: &mut OptimisticUpdates) {
        updates.update(&OrderById(self.0), |order| order.state = "cancelled".into());
    }
}
