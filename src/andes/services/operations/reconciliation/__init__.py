"""Finds where Andes differs from the ERP, the WMS, the gateway and the OMS, and repairs what is safe."""
