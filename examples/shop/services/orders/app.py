import db
from flask import Flask, request

app = Flask(__name__)


@app.post("/orders")
def create_order():
    order_id = db.save_order(request.json["total_cents"])
    return {"id": order_id}, 201
